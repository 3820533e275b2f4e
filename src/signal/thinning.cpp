#include "signal/thinning.hpp"

#include <bit>
#include <cstdint>

namespace ipse {
namespace {

/// A bit for each neighbour, clockwise from above.
std::uint8_t neighbours(const cv::Mat1b& lines, cv::Point at) {
  const std::uint8_t* above = lines[at.y - 1] + at.x;
  const std::uint8_t* level = lines[at.y] + at.x;
  const std::uint8_t* below = lines[at.y + 1] + at.x;
  unsigned bits = 0;
  for (const std::uint8_t value :
       {above[-1], level[-1], below[-1], below[0], below[1], level[1], above[1], above[0]}) {
    bits = bits << 1U | (value != 0 ? 1U : 0U);
  }
  return static_cast<std::uint8_t>(bits);
}

int branches(std::uint8_t around) {
  return std::popcount(static_cast<std::uint8_t>(~around & std::rotr(around, 1)));
}

/// `side` is 0 to peel from below and the right, or 4 from above and the left.
bool can_spare_centre(std::uint8_t around, int side) {
  const unsigned turned = std::rotr(around, side);
  const bool covered = (turned & 0x14U) == 0x14U && (turned & 0x41U) != 0;
  const int count = std::popcount(around);
  return count >= 2 && count <= 6 && branches(around) == 1 && !covered;
}

}  // namespace

std::vector<cv::Point> thin(cv::Mat1b& lines) {
  std::vector<cv::Point> left;
  cv::findNonZero(lines, left);
  const cv::Rect inner(1, 1, lines.cols - 2, lines.rows - 2);
  std::erase_if(left, [&](cv::Point at) { return !inner.contains(at); });

  std::vector<cv::Point> spare;
  for (int side = 0, idle = 0; idle < 2; side = 4 - side) {
    spare.clear();
    std::erase_if(left, [&](cv::Point at) {
      if (!can_spare_centre(neighbours(lines, at), side)) return false;
      spare.push_back(at);
      return true;
    });
    for (const cv::Point at : spare) {
      lines(at) = 0;
    }
    idle = spare.empty() ? idle + 1 : 0;
  }
  return left;
}

int branches_at(const cv::Mat1b& lines, cv::Point at) {
  return branches(neighbours(lines, at));
}

}  // namespace ipse
