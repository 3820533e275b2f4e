#pragma once

#include "media/audio.hpp"
#include "modalities/trait.hpp"
#include "signal/matrix.hpp"

namespace ipse::voice {

struct Speech : Capture {
  RowMatrix filterbanks;  ///< Logarithms, a row a frame.
  Waveform waveform;      ///< Of those frames.
  double seconds = 0;
  double high_band_level = 0;  ///< Decibels above a telephone's reach, relative to the whole.
  Waveform excerpt;            ///< The few seconds with the most speech, for the spoof checks.
};

}  // namespace ipse::voice
