#include "signal/noise_reduction.hpp"

#include <cmath>

#include "support/support.hpp"

namespace ipse::test {
namespace {

/// Bursts of a tone, with pauses as long.
Series bursts(Eigen::Index size) {
  return Series::NullaryExpr(size, [](Eigen::Index k) {
    return (k / 4000) % 2 == 0 ? std::sin(0.2F * static_cast<float>(k)) : 0;
  });
}

TEST(NoiseReduction, SteadyNoiseFallsByOverSixDecibels) {
  Random random(1);
  const Series clean = bursts(32'001);
  const Series noise =
      Series::NullaryExpr(clean.size(), [&] { return static_cast<float>(random.normal(0, 0.2)); });
  EXPECT_LT((without_noise(clean + noise) - clean).square().sum(), noise.square().sum() / 4);
}

TEST(NoiseReduction, CleanSoundAndSilenceComeBackAsTheyWere) {
  for (const Series& sound : {bursts(16'077), bursts(100), Series(Series::Zero(2000))}) {
    EXPECT_LT((without_noise(sound) - sound).abs().maxCoeff(), 1e-3);
  }
}

}  // namespace
}  // namespace ipse::test
