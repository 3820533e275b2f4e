#pragma once

#include <vector>

#include "modalities/face/detection.hpp"

namespace ipse::face {

/// The picture with each face ringed in red, but for the one that would be compared: that is green,
/// with its landmarks.
cv::Mat draw(const cv::Mat& image, const std::vector<Detection>& faces);

}  // namespace ipse::face
