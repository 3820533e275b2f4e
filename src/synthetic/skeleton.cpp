#include "synthetic/skeleton.hpp"

#include "signal/thinning.hpp"

namespace ipse::synthetic {

std::vector<Point> ends_and_forks(const cv::Mat1b& lines) {
  constexpr int margin = 8;  // Lines only seem to end at the picture's edge.
  const cv::Rect inner(margin, margin, lines.cols - 2 * margin, lines.rows - 2 * margin);
  cv::Mat1b thinned = lines.clone();
  std::vector<Point> found;
  for (const cv::Point at : thin(thinned)) {
    if (inner.contains(at) && branches_at(thinned, at) != 2) found.push_back(point(at));
  }
  return found;
}

}  // namespace ipse::synthetic
