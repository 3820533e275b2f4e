#include "signal/filterbank.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

#include "signal/fft.hpp"

namespace ipse::filterbank {
namespace {

constexpr int fft_size = 512;
constexpr float pre_emphasis = 0.97F;
constexpr double lowest_hz = 20;

struct Triangle {
  Eigen::Index first_bin;
  Series weights;
};

double mel(double hz) {
  return 1127 * std::log(1 + hz / 700);
}

std::vector<Triangle> mel_triangles() {
  const double step = (mel(rate / 2.0) - mel(lowest_hz)) / (bands + 1);
  const Series bin_mels = Series::NullaryExpr(fft_size / 2, [](Eigen::Index bin) {
    return static_cast<float>(mel(static_cast<double>(bin) * rate / fft_size));
  });
  std::vector<Triangle> triangles;
  for (int band = 0; band < bands; ++band) {
    const auto centre = static_cast<float>(mel(lowest_hz) + (band + 1) * step);
    const Series weights = 1 - (bin_mels - centre).abs() / static_cast<float>(step);
    const auto first = std::ranges::find_if(weights, [](float weight) { return weight > 0; });
    const Eigen::Index first_bin = first - weights.begin();
    triangles.push_back({first_bin, weights.segment(first_bin, (weights > 0).count())});
  }
  return triangles;
}

Series povey_window() {
  const Series angle = Series::LinSpaced(frame_length, 0, 2 * std::numbers::pi_v<float>);
  return (0.5F - 0.5F * angle.cos()).max(0).pow(0.85F);
}

}  // namespace

RowMatrix energies(std::span<const float> waveform) {
  static const std::vector<Triangle> triangles = mel_triangles();
  static const Series window = povey_window();

  const Eigen::Map<const Series> samples(waveform.data(), std::ssize(waveform));
  RowMatrix result(
      std::max<Eigen::Index>(samples.size() - frame_length + frame_shift, 0) / frame_shift, bands);
  PowerSpectrum power_spectrum(fft_size);
  Series centred(frame_length);
  Series frame(frame_length);
  for (Eigen::Index row = 0; row < result.rows(); ++row) {
    centred = samples.segment(row * frame_shift, frame_length);
    centred -= centred.mean();
    frame << centred[0] * (1 - pre_emphasis),
        centred.tail(frame_length - 1) - pre_emphasis * centred.head(frame_length - 1);
    frame *= window;
    const Series& power = power_spectrum(frame);
    for (int band = 0; band < bands; ++band) {
      const auto& [first_bin, weights] = triangles[band];
      result(row, band) = (power.segment(first_bin, weights.size()) * weights).sum();
    }
  }
  return result;
}

RowMatrix logarithm(const RowMatrix& energies) {
  return energies.max(std::numeric_limits<float>::epsilon()).log();
}

}  // namespace ipse::filterbank
