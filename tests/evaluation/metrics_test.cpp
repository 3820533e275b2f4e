#include "evaluation/metrics.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/random.hpp"

namespace ipse {
namespace {

constexpr float nan = std::numeric_limits<float>::quiet_NaN();

/// Whole numbers, so that there are ties.
std::vector<float> scores(Random& random, double mean) {
  std::vector<float> values(1 + random.index(40));
  for (float& value : values) {
    value = random.index(20) == 0 ? nan : static_cast<float>(std::round(random.normal(mean, 3)));
  }
  return values;
}

double share_reaching(const std::vector<float>& values, int threshold) {
  const auto reaches = [&](float value) { return value >= static_cast<float>(threshold); };
  return static_cast<double>(std::ranges::count_if(values, reaches)) /
         static_cast<double>(values.size());
}

TEST(ErrorCurve, KnownCases) {
  EXPECT_EQ(ErrorCurve({2, 3}, {0, 1}).equal_error_rate(), 0);
  EXPECT_EQ(ErrorCurve({0, 1}, {2, 3}).equal_error_rate(), 1);
  EXPECT_EQ(ErrorCurve({1, 1}, {1, 1}).equal_error_rate(), 0.5);
  EXPECT_EQ(ErrorCurve({nan, 5, 5, 5}, {0, 1, 2, 3}).equal_error_rate(), 0.25);
  EXPECT_EQ(ErrorCurve({nan}, {nan}).fnmr_at(0.5), 1);
}

TEST(ErrorCurve, AgreesWithTryingEveryThreshold) {
  Random random(1);
  for (int round = 0; round < 500; ++round) {
    const std::vector<float> genuine = scores(random, 4);
    const std::vector<float> impostor = scores(random, 0);
    const double limit = random.uniform();
    double fnmr = 1;
    double eer_at_least = 0;
    double eer_at_most = 1;
    for (int threshold = -30; threshold <= 30; ++threshold) {
      const double matches = share_reaching(impostor, threshold);
      const double non_matches = 1 - share_reaching(genuine, threshold);
      if (matches <= limit) fnmr = std::min(fnmr, non_matches);
      eer_at_least = std::max(eer_at_least, std::min(matches, non_matches));
      eer_at_most = std::min(eer_at_most, std::max(matches, non_matches));
    }
    const ErrorCurve curve(genuine, impostor);
    ASSERT_NEAR(curve.fnmr_at(limit), fnmr, 1e-9);
    ASSERT_GE(curve.equal_error_rate(), eer_at_least - 1e-9);
    ASSERT_LE(curve.equal_error_rate(), eer_at_most + 1e-9);
  }
}

}  // namespace
}  // namespace ipse
