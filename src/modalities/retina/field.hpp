#pragma once

#include <opencv2/core.hpp>

namespace ipse::retina {

/// The lit part of a fundus photograph, in a square of `field_side`.
struct Field {
  cv::Mat image;        ///< Grey or BGR.
  cv::Mat1b inside;     ///< Less the rim.
  double diameter = 0;  ///< In the picture's own pixels.
  /// From 0 to 1, how well a disc covers the lit part. The picture's edges may cut both.
  double roundness = 0;
};

/// `image` is grey or BGR, with sides of at least 32.
Field find_field(const cv::Mat& image);

}  // namespace ipse::retina
