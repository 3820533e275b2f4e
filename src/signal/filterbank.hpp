#pragma once

#include <span>

#include "signal/matrix.hpp"

namespace ipse::filterbank {

inline constexpr int rate = 16'000;
inline constexpr int frame_length = 400;
inline constexpr int frame_shift = 160;
inline constexpr int frames_a_second = rate / frame_shift;
inline constexpr int bands = 80;

/// Mel-band energies, a row a frame, as Kaldi's `compute-fbank-feats` gives them with no dither,
/// before its logarithm.
RowMatrix energies(std::span<const float> waveform);

/// Kaldi's floored natural logarithm.
RowMatrix logarithm(const RowMatrix& energies);

}  // namespace ipse::filterbank
