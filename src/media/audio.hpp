#pragma once

#include "ipse/sample.hpp"
#include "ipse/secret.hpp"

namespace ipse {

/// Mono, from -1 to 1.
using Waveform = Secret<float>;

/// Decodes a sample's sound, averages its channels and resamples it to `rate`.
Waveform decode_audio(const Sample& sample, int rate);

}  // namespace ipse
