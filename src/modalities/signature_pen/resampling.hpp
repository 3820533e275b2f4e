#pragma once

#include "media/sample_content.hpp"
#include "modalities/trait.hpp"
#include "signal/matrix.hpp"

namespace ipse::signature_pen {

/// A signature free of its device: no rate, units or origin remain.
struct Signature : Capture {
  Series x;           ///< Centred, and with `y` scaled to a deviation of 1.
  Series y;           ///< Up or down, as the device had it.
  Series pressure;    ///< Over its mean. Empty if there is none.
  float seconds = 0;  ///< Of writing, without the time in the air. 0 if unknown.
};

/// `trace` has finite numbers, and at least two different positions.
Signature resample(const PenTrace& trace);

}  // namespace ipse::signature_pen
