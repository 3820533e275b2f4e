#pragma once

#include <vector>

#include "signal/matrix.hpp"

namespace ipse::voice {

/// Where in a recording something is going on. The gate decides whether that is speech.
struct Activity {
  float peak_level = 0;
  float noise_level = 0;
  double seconds = 0;              ///< Of sound that stands above the noise, within `kept`.
  std::vector<Eigen::Index> kept;  ///< The frames to encode: that sound and its shorter pauses.
  std::vector<Eigen::Index> loud;  ///< Frames near the peak, even if the sound is steady.
};

/// `energies` has at least one frame.
Activity detect_speech(const RowMatrix& energies);

float decibels(float energy);

}  // namespace ipse::voice
