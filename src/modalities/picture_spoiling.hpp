#pragma once

#include <opencv2/core.hpp>

#include "core/random.hpp"

/// What a bad day does to any 8-bit picture.
namespace ipse {

cv::Mat defocused(const cv::Mat& image, double sigma);

/// Multiplies by `gain`, then adds `haze` and noise of deviation `noise`.
cv::Mat dimmed(const cv::Mat& image, double gain, double haze, double noise, Random& random);

}  // namespace ipse
