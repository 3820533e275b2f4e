#pragma once

#include <opencv2/core.hpp>

#include <vector>

namespace ipse::signature_image {

struct Ink {
  cv::Mat1b mask;
  cv::Mat1b darkness;  ///< Against the paper.
  cv::Mat1b paper;     ///< The picture without its ink.

  /// How far the paper under these points departs from smooth shading, as a share of the ink's
  /// darkness: broadly, by a median, so that the edge of a shadow does not count; or in its grain.
  [[nodiscard]] double unevenness(const std::vector<cv::Point>& points) const;
};

/// Thin lines that are darker than their surroundings, however the paper is lit. On a dark ground,
/// lighter ones.
Ink binarise(const cv::Mat1b& grey);

}  // namespace ipse::signature_image
