#pragma once

#include "signal/matrix.hpp"
#include "signal/planes.hpp"

namespace ipse::signature_image {

/// How much of the lines runs each way in each part of the view: square roots, of length 1 in all.
/// Nothing in it is learned, so it holds up on scripts that the network has not met.
Series direction_histograms(const Plane& lines);

}  // namespace ipse::signature_image
