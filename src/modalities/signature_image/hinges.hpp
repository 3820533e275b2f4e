#pragma once

#include <opencv2/core.hpp>

#include <vector>

#include "signal/matrix.hpp"

namespace ipse::signature_image {

/// How often the lines come from one direction and go on in another, wherever they do (Bulacu and
/// Schomaker, 2007): square roots, of length 1 in all. It shows slant and the habit of a hand's
/// turns, which no flourish moves. `points` are thinned ink, and `size` is its deviation.
/// Directions are the page's, as a signature's own axis swings with its flourishes.
Series hinge_histogram(const std::vector<cv::Point>& points, float size);

}  // namespace ipse::signature_image
