#include "fusion/fitting.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Core>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/fail.hpp"

namespace ipse {
namespace {

constexpr std::size_t most_examples_of_a_kind = 50'000;

using Vector6 = Eigen::Matrix<double, 6, 1>;

struct Example {
  Comparison comparison;
  bool genuine;
  double weight;
};

std::vector<Example> balanced_examples(std::span<const TrialGroup> groups) {
  std::vector<Example> examples;
  const auto add = [&](std::span<const Comparison> trials, bool genuine, double weight) {
    auto taken = trials | std::views::stride(trials.size() / most_examples_of_a_kind + 1);
    for (const Comparison& trial : taken) {
      examples.push_back({trial, genuine, weight / static_cast<double>(taken.size())});
    }
  };
  for (const TrialGroup& group : groups) {
    if (group.genuine.empty() || group.impostor.empty()) continue;
    const std::vector<Comparison> forgeries(std::from_range, group.forgeries | std::views::join);
    add(group.genuine, true, group.weight);
    add(group.impostor, false, forgeries.empty() ? group.weight : group.weight / 2);
    add(forgeries, false, group.weight / 2);
  }
  return examples;
}

/// Scores are centred and scaled, so that one ridge suits every encoder.
class Regression {
 public:
  explicit Regression(std::vector<Example> examples) : examples_(std::move(examples)) {
    double squares = 0;
    for (const Example& example : examples_) {
      total_ += example.weight;
    }
    for (const auto& [trial, genuine, weight] : examples_) {
      mean_ += weight / total_ * trial.score;
      squares += weight / total_ * trial.score * trial.score;
    }
    deviation_ = std::sqrt(std::max(squares - mean_ * mean_, 1e-12));
  }

  /// By Newton's method. `quality_ridge` holds the weights of quality near zero.
  void solve(double quality_ridge, Calibration& calibration) const {
    constexpr double ridge = 2e-5;  // Keeps the slope finite when a small set has no errors.
    const Vector6 ridges{ridge, quality_ridge, quality_ridge, 1e-9, quality_ridge, quality_ridge};
    Vector6 weights = Vector6::Zero();
    for (int round = 0; round < 50; ++round) {
      Vector6 gradient = ridges.cwiseProduct(weights);
      Eigen::Matrix<double, 6, 6> hessian = ridges.asDiagonal();
      for (const auto& [trial, genuine, weight] : examples_) {
        const Vector6 x = features(trial);
        const double p = 1 / (1 + std::exp(-weights.dot(x)));
        gradient += weight / total_ * (p - (genuine ? 1 : 0)) * x;
        hessian += weight / total_ * p * (1 - p) * x * x.transpose();
      }
      const Vector6 change = hessian.ldlt().solve(gradient);
      weights -= change / std::max(1.0, change.norm() / 2);
      if (change.norm() < 1e-5) break;
    }
    for (int k = 0; k < 3; ++k) {
      calibration.slope[k] = weights[k] / deviation_;
      calibration.offset[k] = weights[3 + k] - calibration.slope[k] * mean_;
    }
  }

 private:
  [[nodiscard]] Vector6 features(const Comparison& trial) const {
    const double score = (trial.score - mean_) / deviation_;
    return {score, score * trial.poorer, score * trial.better, 1.0, trial.poorer, trial.better};
  }

  std::vector<Example> examples_;
  double total_ = 0;
  double mean_ = 0;
  double deviation_ = 1;
};

}  // namespace

void fit_llr(std::span<const TrialGroup> groups, Calibration& calibration) {
  const Regression regression(balanced_examples(groups));
  // At every quality a higher score must mean a higher LLR, even where there were no trials.
  for (const double quality_ridge : {2e-5, 2e-4, 2e-3, 1.0}) {
    regression.solve(quality_ridge, calibration);
    const auto [base, poorer, better] = calibration.slope;
    if (base > 0 && base + better > 0 && base + poorer + better > 0) return;
  }
  fail(ErrorCode::invalid_argument, "genuine trials score no higher than others; check the labels");
}

}  // namespace ipse
