#pragma once

#include <span>

#include "modalities/trait.hpp"
#include "modalities/voice/speech_detection.hpp"

namespace ipse::voice {

inline constexpr Refusal too_little_speech{"too_little_speech", "there is too little speech"};

/// Refuses silence, noise, tones and scraps of speech. Speech has a pitch, as noise has not, and a
/// wide and changing spectrum, as tones and buzzes have not.
Gated<void> gate(std::span<const float> waveform, const RowMatrix& energies,
                 const Activity& activity, Findings& findings);

}  // namespace ipse::voice
