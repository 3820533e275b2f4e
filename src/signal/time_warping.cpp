#include "signal/time_warping.hpp"

#include <algorithm>
#include <limits>

namespace ipse {

Warp warp(const Eigen::Ref<const RowMatrix>& a, const Eigen::Ref<const RowMatrix>& b, float penalty,
          Eigen::Index band) {
  const Eigen::Index points = a.cols();
  const auto channels = static_cast<float>(a.rows());
  const float hold = penalty * channels;

  // total(i + 1, j + 1) is the cheapest way to pair a's point i with b's point j.
  RowMatrix total = RowMatrix::Constant(points + 1, points + 1, std::numeric_limits<float>::max());
  total(0, 0) = 0;
  Series costs(points);
  for (Eigen::Index i = 0; i < points; ++i) {
    const Eigen::Index first = std::max<Eigen::Index>(i - band, 0);
    const Eigen::Index count = std::min(i + band + 1, points) - first;
    auto cost = costs.head(count);
    cost.setZero();
    for (Eigen::Index channel = 0; channel < a.rows(); ++channel) {
      cost += (b.row(channel).segment(first, count) - a(channel, i)).abs();
    }
    // Steps from the row above go in vectors; only the step along the row must wait its turn.
    auto row = total.row(i + 1).segment(first + 1, count);
    const auto above = total.row(i);
    row = cost + above.segment(first, count).min(above.segment(first + 1, count) + hold);
    float left = row[0];
    for (Eigen::Index j = 1; j < count; ++j) {
      row[j] = left = std::min(row[j], left + (cost[j] + hold));
    }
  }

  Warp result{.path = {},
              .distance = total(points, points) / channels / static_cast<float>(points)};
  result.path.reserve(static_cast<std::size_t>(2 * points));
  for (Eigen::Index i = points - 1, j = points - 1; i >= 0 && j >= 0;) {
    result.path.push_back({i, j});
    const float from_above = total(i, j + 1) + hold;
    const float from_left = total(i + 1, j) + hold;
    const bool diagonal = total(i, j) <= std::min(from_above, from_left);
    if (diagonal || from_above < from_left) --i;
    if (diagonal || from_above >= from_left) --j;
  }
  std::ranges::reverse(result.path);
  return result;
}

}  // namespace ipse
