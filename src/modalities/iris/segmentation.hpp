#pragma once

#include "modalities/iris/eye.hpp"

namespace ipse::iris {

/// Finds the likeliest eye in a grey or BGR picture with sides of at least 32. The gate says
/// whether it is one.
Eye segment(const cv::Mat& image);

}  // namespace ipse::iris
