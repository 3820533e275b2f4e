#include "signal/planes.hpp"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <span>

#include "core/statistics.hpp"

namespace ipse {

Plane to_plane(const cv::Mat& grey) {
  Plane plane;
  grey.convertTo(plane, CV_32F);
  return plane;
}

Plane gaussian(double sigma) {
  return cv::getGaussianKernel(2 * cvCeil(2.5 * sigma) + 1, sigma, CV_32F);
}

Plane blurred(const Plane& plane, double sigma) {
  const Plane bell = gaussian(sigma);
  Plane result;
  cv::sepFilter2D(plane, result, CV_32F, bell, bell, {-1, -1}, 0, cv::BORDER_REFLECT);
  return result;
}

Plane weighted_mean(const Plane& values, const Plane& weights, double sigma, float fallback) {
  constexpr double fallback_weight = 1e-4;
  Plane mean;
  cv::divide(blurred(values.mul(weights), sigma) + fallback_weight * fallback,
             blurred(weights, sigma) + fallback_weight, mean);
  return mean;
}

Plane pooled(const Plane& plane, int side) {
  const cv::Size size = plane.size() / side;
  Plane result;
  cv::resize(plane(cv::Rect({}, size * side)), result, size, 0, 0, cv::INTER_AREA);
  return result;
}

Plane resized(const Plane& plane, cv::Size size) {
  Plane result;
  cv::resize(plane, result, size, 0, 0, cv::INTER_LINEAR);
  return result;
}

Plane square_root(const Plane& plane) {
  Plane root;
  cv::sqrt(cv::max(plane, 0.0), root);
  return root;
}

float quantile_of(const Plane& plane, double share) {
  const Plane whole = plane.isContinuous() ? plane : plane.clone();
  return quantile(std::span(whole[0], whole.total()), share);
}

cv::Mat1b largest_region(const cv::Mat1b& mask) {
  cv::Mat1i labels;
  cv::Mat1i statistics;
  cv::Mat centres;
  const int count = cv::connectedComponentsWithStats(mask, labels, statistics, centres, 4);
  if (count < 2) return mask;
  cv::Point largest;
  cv::minMaxLoc(statistics.col(cv::CC_STAT_AREA).rowRange(1, count), nullptr, nullptr, nullptr,
                &largest);
  cv::Mat1b framed;
  cv::copyMakeBorder(labels == largest.y + 1, framed, 1, 1, 1, 1, cv::BORDER_CONSTANT, 0);
  constexpr int outside = 1;
  cv::floodFill(framed, {0, 0}, outside);
  return framed(cv::Rect({1, 1}, mask.size())) != outside;
}

}  // namespace ipse
