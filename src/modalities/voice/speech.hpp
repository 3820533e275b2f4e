#pragma once

#include "modalities/trait.hpp"
#include "signal/matrix.hpp"

namespace ipse::voice {

struct Speech : Capture {
  RowMatrix filterbanks;  ///< Logarithms, a row a frame.
  double seconds = 0;
  double high_band_level = 0;  ///< Decibels above a telephone's reach, relative to the whole.
};

}  // namespace ipse::voice
