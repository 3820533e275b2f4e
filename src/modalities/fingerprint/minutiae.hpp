#pragma once

#include "modalities/fingerprint/enhancement.hpp"
#include "modalities/fingerprint/print.hpp"

namespace ipse::fingerprint {

/// Where a ridge ends or forks, the wave's phase winds once around a point (Larkin and Fletcher,
/// 2007). That point stays put when pressure turns an ending into a fork, or when a picture is
/// inverted. `quality` and `depth` are given for each block.
Secret<Minutia> find_minutiae(const Wave& wave, const Plane& quality, const Plane& depth);

}  // namespace ipse::fingerprint
