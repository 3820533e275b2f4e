#include "synthetic/skeleton.hpp"

#include <algorithm>
#include <array>

namespace ipse::synthetic {
namespace {

constexpr int margin = 8;  // Lines only seem to end at the picture's edge.

/// Clockwise from above.
struct Neighbours {
  Neighbours(const cv::Mat1b& lines, cv::Point at) {
    constexpr std::array dx{0, 1, 1, 1, 0, -1, -1, -1};
    for (std::size_t i = 0; i < set.size(); ++i) {
      set[i] = lines(at.y + dx[(i + 6) % 8], at.x + dx[i]) != 0;
    }
    for (std::size_t i = 0; i < set.size(); ++i) {
      branches += !set[i] && set[(i + 1) % 8] ? 1 : 0;
    }
  }

  /// `side` is 0 to peel from below and the right, or 4 from above and the left.
  [[nodiscard]] bool can_spare_centre(std::size_t side) const {
    const auto count = std::ranges::count(set, true);
    const bool covered = set[2 + side] && set[(4 + side) % 8] && (set[side] || set[(6 + side) % 8]);
    return count >= 2 && count <= 6 && branches == 1 && !covered;
  }

  std::array<bool, 8> set{};
  int branches = 0;
};

std::vector<cv::Point> set_pixels(const cv::Mat1b& lines, int border) {
  std::vector<cv::Point> pixels;
  cv::findNonZero(lines, pixels);
  const cv::Rect inner(border, border, lines.cols - 2 * border, lines.rows - 2 * border);
  std::erase_if(pixels, [&](cv::Point at) { return !inner.contains(at); });
  return pixels;
}

}  // namespace

std::vector<Point> ends_and_forks(const cv::Mat1b& lines) {
  cv::Mat1b thin = lines.clone();
  for (std::size_t side = 0, idle = 0; idle < 2; side = 4 - side) {
    std::vector<cv::Point> spare = set_pixels(thin, 1);
    std::erase_if(spare,
                  [&](cv::Point at) { return !Neighbours(thin, at).can_spare_centre(side); });
    for (const cv::Point at : spare) {
      thin(at) = 0;
    }
    idle = spare.empty() ? idle + 1 : 0;
  }
  std::vector<Point> found;
  for (const cv::Point at : set_pixels(thin, margin)) {
    if (Neighbours(thin, at).branches != 2) found.push_back(point(at));
  }
  return found;
}

}  // namespace ipse::synthetic
