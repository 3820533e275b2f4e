#pragma once

#include <complex>
#include <span>

#include "ipse/secret.hpp"
#include "signal/matrix.hpp"

/// Short-time spectra that can be turned back into sound.
namespace ipse::stft {

inline constexpr int frame_size = 512;
inline constexpr int hop = 128;
inline constexpr int bins = frame_size / 2 + 1;

/// A row a frame.
using Spectra = Eigen::Array<std::complex<float>, Eigen::Dynamic, frame_size, Eigen::RowMajor>;

/// `sound` has at least one frame.
Spectra analyse(std::span<const float> sound);

/// Reads only the first `bins` of each. The sound fades in and out over a frame.
Secret<float> synthesise(Spectra spectra);

}  // namespace ipse::stft
