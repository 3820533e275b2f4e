#pragma once

#include "modalities/fingerprint/print.hpp"

namespace ipse::fingerprint {

/// The print over its grey picture, twice as large: the flow in blue, endings in red and forks in
/// green, each larger the surer it is. A record has no picture: leave it empty.
cv::Mat draw(const Print& print, const cv::Mat& grey);

}  // namespace ipse::fingerprint
