#include "signal/noise_reduction.hpp"

#include "core/statistics.hpp"
#include "signal/stft.hpp"

namespace ipse {

Series without_noise(const Series& sound) {
  constexpr double quiet_share = 0.1;
  constexpr float oversubtraction = 2;
  constexpr float least_power = 0.02F;  // Bins taken to nothing would ring.
  if (sound.size() < stft::frame_size) return sound;

  // Mirrored ends keep the fading outside the sound, and do not pass for pauses.
  Series padded(sound.size() + 2L * stft::frame_size);
  padded << sound.head(stft::frame_size).reverse(), sound, sound.tail(stft::frame_size).reverse();
  stft::Spectra spectra = stft::analyse({padded.data(), static_cast<std::size_t>(padded.size())});

  const RowMatrix power = spectra.leftCols(stft::bins).abs2() + 1e-20F;
  const Eigen::ArrayXf levels = power.rowwise().sum();
  const Eigen::ArrayXf quiet = (levels <= quantile(levels, quiet_share)).cast<float>();
  const Series noise = (power.colwise() * quiet).colwise().sum() / quiet.sum();
  spectra.leftCols(stft::bins) *=
      (1 - oversubtraction * (power.inverse().rowwise() * noise)).max(least_power).sqrt();
  return Series::Map(&stft::synthesise(std::move(spectra))[stft::frame_size], sound.size());
}

}  // namespace ipse
