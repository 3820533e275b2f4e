#include "training/accountant.hpp"

#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <limits>

namespace ipse::training {
namespace {

double log_sum_exp(const Eigen::ArrayXd& logs) {
  return logs.maxCoeff() + std::log((logs - logs.maxCoeff()).exp().sum());
}

/// Of one step with an example against one without, by integrating over the noise. The integrand's
/// bumps are `noise` wide, and lie between 0 and the order.
double renyi_divergence(double rate, double noise, double order) {
  const double from = -12 * noise;
  const double to = order + 12 * noise;
  const auto points = static_cast<Eigen::Index>(8 * (to - from) / (noise * std::min(noise, 1.0)));
  const Eigen::ArrayXd z = Eigen::ArrayXd::LinSpaced(points, from, to);
  const Eigen::ArrayXd log_density = -z.square() / (2 * noise * noise);

  const Eigen::ArrayXd with = std::log(rate) + (2 * z - 1) / (2 * noise * noise);
  const double without = std::log1p(-rate);
  const Eigen::ArrayXd log_ratio = with.max(without) + (-(with - without).abs()).exp().log1p();
  return (log_sum_exp(log_density + order * log_ratio) - log_sum_exp(log_density)) / (order - 1);
}

}  // namespace

double epsilon_spent(double rate, double noise, int steps, double delta) {
  double least = std::numeric_limits<double>::infinity();
  // The best order lies just short of a steep rise, so the steps are fine.
  for (int k = 0; k < 480; ++k) {
    const double order = 1 + 0.05 * std::pow(1.02, k);
    least = std::min(least,
                     steps * renyi_divergence(rate, noise, order) - std::log(delta) / (order - 1));
  }
  return least;
}

}  // namespace ipse::training
