#pragma once

#include <array>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

namespace ipse {

/// Stands for a failure among sorted scores. No threshold lets it match.
inline constexpr float no_score = -std::numeric_limits<float>::infinity();

inline float or_no_score(float score) {
  return std::isnan(score) ? no_score : score;
}

/// Rising, with `no_score` for what is not a number. Long lists take linear time.
void sort_scores(std::vector<float>& scores, unsigned threads = 1);

struct SortedScores {
  std::span<const float> scores;
  std::span<const float> weights{};  ///< Empty if each counts once.
};

/// The false match rates that figures are given at.
inline constexpr std::array fixed_rates{1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6};

/// What is found by trying every threshold. All is not a number if a side has no weight.
struct Swept {
  double eer = 0;                 ///< Interpolated between thresholds.
  std::vector<double> fnmr_at{};  ///< The lowest with no more than each false match rate.
  double auc = 0;
  double average_precision = 0;
  double min_dcf = 0;   ///< With equal costs, over the cost of the better fixed answer.
  double min_cllr = 0;  ///< After the best monotone calibration.
};

Swept sweep(const SortedScores& genuine, const SortedScores& impostor,
            std::span<const double> rates = fixed_rates, double target_prior = 0.5);

/// The lowest threshold that no more than this share of the impostors reach.
float threshold_at(std::span<const float> sorted_impostors, double fmr);

}  // namespace ipse
