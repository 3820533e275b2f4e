#pragma once

#include "media/audio.hpp"
#include "modalities/trait.hpp"

namespace ipse::voice {

/// The speech through a telephone, cut short, and among other talkers.
std::vector<SpoiledSample> spoil(const Waveform& speech, std::span<const Sample> bystanders,
                                 Random& random);

}  // namespace ipse::voice
