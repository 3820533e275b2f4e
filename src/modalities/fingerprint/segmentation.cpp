#include "modalities/fingerprint/segmentation.hpp"

#include <opencv2/geometry/2d.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>

#include "modalities/fingerprint/parameters.hpp"

namespace ipse::fingerprint {
namespace {

using namespace parameters;

constexpr int tile = 8;
constexpr int fewest_tiles = 4;

/// For each tile, the mean step in grey between pixels two apart.
Plane busyness(const cv::Mat& grey) {
  Plane steps(grey.size() / tile, 0.0F);
  for (int y = 2; y < steps.rows * tile; y += 2) {
    const auto* row = grey.ptr<uchar>(y);
    const auto* above = grey.ptr<uchar>(y - 2);
    for (int x = 2; x < steps.cols * tile; x += 2) {
      const int step = std::abs(row[x] - row[x - 2]) + std::abs(row[x] - above[x]);
      steps(y / tile, x / tile) += static_cast<float>(step);
    }
  }
  return blurred(steps, 1.5);
}

/// `range` with its length brought within bounds, as near to `middle` as it may be.
cv::Range bounded(cv::Range range, double middle, int longest, int limit) {
  if (range.size() < fewest_tiles) range = {0, limit};
  if (range.size() <= longest) return range;
  const int start = std::clamp(cvRound(middle - longest / 2.0), range.start, range.end - longest);
  return {start, start + longest};
}

}  // namespace

cv::Rect busy_box(const cv::Mat& grey, int longest_side) {
  const Plane busy = busyness(grey);
  const cv::Mat1b region = largest_region(busy > 0.08 * cv::norm(busy, cv::NORM_INF));
  cv::Point first(busy.size());
  cv::Point last;
  cv::Point2d middle;
  double weight = 1e-9;
  for (int y = 0; y < busy.rows; ++y) {
    for (int x = 0; x < busy.cols; ++x) {
      if (region(y, x) == 0) continue;
      first = {std::min(first.x, x), std::min(first.y, y)};
      last = {std::max(last.x, x), std::max(last.y, y)};
      middle += busy(y, x) * cv::Point2d(x, y);
      weight += busy(y, x);
    }
  }
  const int longest = longest_side / tile;
  const cv::Range across = bounded({first.x, last.x + 1}, middle.x / weight, longest, busy.cols);
  const cv::Range down = bounded({first.y, last.y + 1}, middle.y / weight, longest, busy.rows);
  return {across.start * tile, down.start * tile, across.size() * tile, down.size() * tile};
}

Flattened flatten(const cv::Mat& grey) {
  const Plane plane = to_plane(grey);
  const Plane band = blurred(plane, coarse_sigma) - blurred(plane, fine_sigma);
  const Plane contrast =
      square_root(blurred(pooled(band.mul(band), block), contrast_sigma / block));
  const float floor = contrast_floor * quantile_of(contrast, 0.9) + 0.01F;
  return {band.mul(resized(1 / (contrast + floor), band.size())), contrast};
}

Plane segment(const Plane& contrast, const Plane& clarity) {
  const cv::Mat1b inked =
      contrast > std::max(least_relative_contrast * quantile_of(contrast, 0.9), least_contrast);
  Plane evidence(clarity.size(), 0.0F);
  clarity.copyTo(evidence, inked);
  const cv::Mat1b inside = blurred(evidence, mask_sigma / block) > least_clarity;

  cv::Mat1b framed;
  cv::copyMakeBorder(inside & inked, framed, 1, 1, 1, 1, cv::BORDER_CONSTANT, 0);
  Plane depth;
  cv::distanceTransform(framed, depth, cv::DIST_L2, 3);
  return depth(cv::Rect({1, 1}, clarity.size())) * block;
}

}  // namespace ipse::fingerprint
