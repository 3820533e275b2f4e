#pragma once

#include "modalities/iris/eye.hpp"

namespace ipse::iris {

/// The close-up, twice as large, with its boundaries in green and what is hidden in red; below it,
/// the iris unwrapped.
cv::Mat draw(const Eye& eye, const Sheet& sheet);

}  // namespace ipse::iris
