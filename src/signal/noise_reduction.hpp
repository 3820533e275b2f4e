#pragma once

#include "signal/matrix.hpp"

namespace ipse {

/// Spectral subtraction (Boll, 1979) of steady noise, which is estimated from the quietest frames.
/// The result is as long as the sound.
Series without_noise(const Series& sound);

}  // namespace ipse
