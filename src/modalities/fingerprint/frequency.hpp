#pragma once

#include "modalities/fingerprint/enhancement.hpp"

namespace ipse::fingerprint {

/// The ridges' period at each sample of a wave, from how fast its phase turns. `fallback` where
/// there is no wave.
Plane estimate_periods(const Wave& wave, float fallback);

}  // namespace ipse::fingerprint
