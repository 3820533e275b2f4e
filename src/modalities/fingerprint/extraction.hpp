#pragma once

#include "modalities/fingerprint/print.hpp"

namespace ipse::fingerprint {

/// From a grey picture at 500 dpi, with sides of at least 32, whose ridges have about this period.
Print extract(const cv::Mat& grey, float period);

}  // namespace ipse::fingerprint
