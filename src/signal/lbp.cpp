#include "signal/lbp.hpp"

#include <array>
#include <bit>
#include <cstdint>

namespace ipse {
namespace {

constexpr std::array<int, 256> bin_of_pattern = [] {
  std::array<int, 256> bins{};
  int next = 0;
  for (unsigned pattern = 0; pattern < bins.size(); ++pattern) {
    const unsigned changes = pattern ^ std::rotl(static_cast<std::uint8_t>(pattern), 1);
    bins[pattern] = std::popcount(changes) <= 2 ? next++ : lbp_bins - 1;
  }
  return bins;
}();

constexpr std::array<std::array<int, 2>, 8> lbp_ring{
    {{0, 0}, {0, 1}, {0, 2}, {1, 2}, {2, 2}, {2, 1}, {2, 0}, {1, 0}}};

}  // namespace

std::vector<Plane> lbp_histograms(const Plane& grey, int block) {
  Plane padded;
  cv::copyMakeBorder(grey, padded, 1, 1, 1, 1, cv::BORDER_REPLICATE);
  const cv::Size squares = grey.size() / block;
  std::vector<Plane> histograms(lbp_bins);
  for (Plane& plane : histograms) {
    plane = Plane::zeros(squares);
  }
  const float share = 1 / static_cast<float>(block * block);
  for (int y = 0; y < squares.height * block; ++y) {
    for (int x = 0; x < squares.width * block; ++x) {
      unsigned pattern = 0;
      for (const auto [down, across] : lbp_ring) {
        pattern = 2 * pattern + (padded(y + down, x + across) >= grey(y, x) ? 1 : 0);
      }
      histograms[bin_of_pattern[pattern]](y / block, x / block) += share;
    }
  }
  return histograms;
}

}  // namespace ipse
