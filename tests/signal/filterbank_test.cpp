#include "signal/filterbank.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <numbers>
#include <vector>

namespace ipse {
namespace {

std::vector<float> chirp_with_hiss(int count) {
  std::vector<float> waveform;
  for (int n = 0; n < count; ++n) {
    const double i = n;
    const double chirp = std::sin(2 * std::numbers::pi * (200 + i * 0.9) * i / 16000);
    waveform.push_back(static_cast<float>(0.3 * chirp + 0.05 * std::sin(i * i * 0.37) + 0.02));
  }
  return waveform;
}

TEST(Filterbank, GivesKaldisNumbers) {
  // The first and last frames from kaldi-native-fbank 1.23, with 80 bins and no dither.
  const std::array<std::array<double, 80>, 2> kaldi = {
      {{-7.687, -8.935, -9.173, -8.723, -7.181, -6.036, -5.032, -3.985, -2.835, -2.193,
        -1.451, -0.656, 0.132,  1.088,  1.594,  1.862,  2.064,  2.246,  2.557,  2.575,
        2.466,  2.240,  1.586,  0.812,  -0.308, -1.580, -3.094, -4.355, -4.913, -3.924,
        -3.022, -2.246, -1.889, -0.761, -0.597, -0.607, -1.573, -1.715, -2.501, -3.800,
        -5.015, -4.883, -3.252, -1.698, -0.815, 0.103,  0.802,  0.126,  -0.522, -1.592,
        -3.583, -3.913, -1.457, 0.003,  0.617,  1.010,  0.431,  -0.678, -3.086, -1.780,
        0.491,  0.736,  0.684,  0.788,  -1.304, -1.262, 1.128,  2.112,  1.860,  0.077,
        -1.056, 1.359,  2.633,  1.711,  -0.652, 1.058,  1.790,  1.794,  -0.237, 1.624},
       {-8.357, -7.273, -6.534, -6.588, -6.924, -7.437, -6.703, -6.254, -6.924, -6.478,
        -7.105, -7.253, -8.042, -8.494, -9.183, -8.829, -8.161, -6.993, -5.974, -5.108,
        -4.381, -3.973, -3.193, -3.318, -3.495, -2.164, -1.969, -2.370, -2.932, -2.239,
        -2.765, -3.124, -4.007, -5.415, -6.420, -4.803, -3.216, -2.182, -1.482, -0.670,
        -0.325, -0.257, -0.367, -1.051, -1.729, -3.157, -5.041, -2.581, -1.041, -0.025,
        -0.582, -0.737, 0.530,  2.540,  5.193,  6.636,  7.026,  6.447,  4.534,  1.696,
        0.433,  -1.162, -1.263, 0.593,  1.959,  2.066,  0.794,  -1.145, 0.244,  1.860,
        2.170,  1.302,  -0.876, 1.288,  1.988,  1.894,  0.145,  1.343,  1.969,  1.841}}};
  const RowMatrix ours = filterbank::logarithm(filterbank::energies(chirp_with_hiss(2000)));
  ASSERT_EQ(ours.rows(), 11);
  for (int band = 0; band < filterbank::bands; ++band) {
    EXPECT_NEAR(ours(0, band), kaldi[0][band], 2e-3) << band;
    EXPECT_NEAR(ours(10, band), kaldi[1][band], 2e-3) << band;
  }
}

TEST(Filterbank, MakesOnlyWholeFrames) {
  for (const auto& [samples, frames] : {std::pair{0, 0}, {399, 0}, {400, 1}, {559, 1}, {560, 2}}) {
    EXPECT_EQ(filterbank::energies(chirp_with_hiss(samples)).rows(), frames) << samples;
  }
}

}  // namespace
}  // namespace ipse
