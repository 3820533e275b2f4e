#pragma once

#include "modalities/face/detection.hpp"
#include "modalities/trait.hpp"

namespace ipse::face {

/// The picture out of focus, in dim light, and with the nose and mouth covered.
std::vector<SpoiledSample> spoil(const cv::Mat& image, const Landmarks& landmarks, Random& random);

}  // namespace ipse::face
