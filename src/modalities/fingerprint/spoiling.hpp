#pragma once

#include "modalities/fingerprint/print.hpp"

namespace ipse::fingerprint {

/// A small sensor, a faint print, a picture of unknown resolution, and a bare record. `print` was
/// extracted from `grey`, which is at 500 dpi.
std::vector<SpoiledSample> spoil(const cv::Mat& grey, const Print& print, Random& random);

}  // namespace ipse::fingerprint
