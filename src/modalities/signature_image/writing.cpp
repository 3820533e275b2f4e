#include "modalities/signature_image/writing.hpp"

#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>

#include "modalities/signature_image/hinges.hpp"
#include "modalities/signature_image/parameters.hpp"

namespace ipse::signature_image {

using namespace parameters;

Frame Frame::of(const std::vector<cv::Point>& points) {
  const auto count = static_cast<float>(points.size());
  Frame frame;
  for (const cv::Point at : points) {
    frame.middle += point(at) / count;
  }
  Point doubled;  // Its angle is twice the main axis's.
  float variance = 1e-6F;
  for (const cv::Point at : points) {
    const Point offset = point(at) - frame.middle;
    doubled += offset * offset / count;
    variance += squared(offset) / count;
  }
  const float trust = std::clamp(doubled.real() / variance * 1.5F, 0.0F, 1.0F);
  frame.axis = std::polar(1.0F, trust * std::arg(doubled) / 2);
  const float excess = (doubled * std::conj(frame.axis * frame.axis)).real();
  frame.along = std::sqrt(std::max((variance + excess) / 2, 0.25F));
  frame.across = std::sqrt(std::max((variance - excess) / 2, 0.25F));
  return frame;
}

Writing normalise(const std::vector<cv::Point>& points, const Frame& frame) {
  constexpr int fineness = 3;
  cv::Mat1b fine = cv::Mat1b::zeros(fineness * view_rows, fineness * view_columns);
  const auto placed = [&](cv::Point at) {
    const Point offset = (point(at) - frame.middle) * std::conj(frame.axis);
    return pixel({(offset.real() / frame.along / reach_along + 1) * fineness * view_columns / 2,
                  (offset.imag() / frame.across / reach_across + 1) * fineness * view_rows / 2});
  };

  const cv::Rect box = cv::boundingRect(points);
  cv::Mat1b inked = cv::Mat1b::zeros(box.size());
  for (const cv::Point at : points) {
    inked(at - box.tl()) = 1;
  }
  for (const cv::Point at : points) {
    for (const cv::Point step : {cv::Point(1, 0), {1, 1}, {0, 1}, {-1, 1}}) {
      if (box.contains(at + step) && inked(at + step - box.tl()) != 0) {
        cv::line(fine, placed(at), placed(at + step), 255);
      }
    }
  }
  cv::dilate(fine, fine, cv::getStructuringElement(cv::MORPH_ELLIPSE, {5, 5}));

  Writing writing;
  writing.lines = pooled(to_plane(fine), fineness) / 255;
  writing.elongation = std::log(frame.along / frame.across);
  writing.winding = static_cast<float>(points.size()) / std::max(frame.along, frame.across);
  writing.hinges = hinge_histogram(points, std::hypot(frame.along, frame.across));
  return writing;
}

}  // namespace ipse::signature_image
