#include "signal/time_warping.hpp"

#include <gtest/gtest.h>

#include "core/random.hpp"

namespace ipse {
namespace {

constexpr float penalty = 0.2F;

RowMatrix noise(Random& random, Eigen::Index points) {
  return RowMatrix::NullaryExpr(3, points, [&] { return static_cast<float>(random.normal()); });
}

float cost(const RowMatrix& a, const RowMatrix& b, Eigen::Index i, Eigen::Index j) {
  return (a.col(i) - b.col(j)).abs().mean();
}

/// Tries every path.
float cheapest(const RowMatrix& a, const RowMatrix& b, Eigen::Index i, Eigen::Index j) {
  if (i < 0 || j < 0) return i == j ? 0 : 1e9F;
  return cost(a, b, i, j) +
         std::min({cheapest(a, b, i - 1, j - 1), cheapest(a, b, i - 1, j) + penalty,
                   cheapest(a, b, i, j - 1) + penalty});
}

TEST(TimeWarping, FindsTheCheapestPath) {
  Random random(5);
  for (int round = 0; round < 50; ++round) {
    const RowMatrix a = noise(random, 6);
    const RowMatrix b = noise(random, 6);
    EXPECT_NEAR(warp(a, b, penalty, 6).distance * 6, cheapest(a, b, 5, 5), 1e-4);
  }
}

TEST(TimeWarping, ThePathIsWholeInsideTheBandAndCostsTheDistance) {
  Random random(6);
  for (int round = 0; round < 50; ++round) {
    const RowMatrix a = noise(random, 30);
    const RowMatrix b = noise(random, 30);
    const Warp found = warp(a, b, penalty, 4);
    float total = 0;
    Warp::Step before{-1, -1};
    for (const auto& [i, j] : found.path) {
      ASSERT_EQ(std::max(i - before.a, j - before.b), 1);
      ASSERT_LE(std::abs(i - j), 4);
      total += cost(a, b, i, j) + (i == before.a || j == before.b ? penalty : 0);
      before = {i, j};
    }
    EXPECT_EQ(before.a + before.b, 58);
    EXPECT_NEAR(total / 30, found.distance, 1e-4);
    EXPECT_NEAR(warp(b, a, penalty, 4).distance, found.distance, 1e-4);
    EXPECT_EQ(warp(a, a, penalty, 4).distance, 0);
  }
}

}  // namespace
}  // namespace ipse
