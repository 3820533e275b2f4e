#pragma once

#include <opencv2/core.hpp>

#include <vector>

namespace ipse::signature_image {

/// The middle lines of the writing, without ruled lines, boxes, specks and stray marks. The pen's
/// width is gone with the rest: it tells of the pen and the scanner, not of the writer.
std::vector<cv::Point> trace_writing(const cv::Mat1b& ink);

}  // namespace ipse::signature_image
