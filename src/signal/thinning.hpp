#pragma once

#include <opencv2/core.hpp>

#include <vector>

namespace ipse {

/// Peels a drawing's lines to a width of one pixel (Zhang and Suen, 1984), and lists what is left.
/// The outermost pixels are neither changed nor listed.
std::vector<cv::Point> thin(cv::Mat1b& lines);

/// How many lines leave a pixel of a thinned drawing: 1 at an end, 3 at a fork.
int branches_at(const cv::Mat1b& lines, cv::Point at);

}  // namespace ipse
