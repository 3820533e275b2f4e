#include "synthetic/page.hpp"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace ipse::synthetic {

cv::Mat1b on_paper(const Trace& trace, int width, int pen_width) {
  const auto [left, right] = std::ranges::minmax(trace | std::views::transform(&PenPoint::x));
  const auto [bottom, top] = std::ranges::minmax(trace | std::views::transform(&PenPoint::y));
  const double scale = width / std::max(right - left, top - bottom);
  const int margin = width / 10;
  cv::Mat1b page(cvCeil((top - bottom) * scale) + 2 * margin,
                 cvCeil((right - left) * scale) + 2 * margin, 255);

  constexpr int fraction_bits = 4;
  const auto placed = [&](const PenPoint& point) -> cv::Point {
    const cv::Point2d place((point.x - left) * scale + margin, (top - point.y) * scale + margin);
    return place * std::exp2(fraction_bits);
  };
  for (const auto& [from, to] : trace | std::views::pairwise) {
    if (to.starts_stroke) continue;
    cv::line(page, placed(from), placed(to), 0, pen_width, cv::LINE_AA, fraction_bits);
  }
  return page;
}

}  // namespace ipse::synthetic
