#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "evaluation/figures/score_set.hpp"
#include "ipse/figures.hpp"

namespace ipse {

/// The trials of all probes, or of one group of them, by kind.
struct SortedTrials {
  ScoreSet genuine{true};
  ScoreSet impostor{false};
  ScoreSet attacks{false};
  std::map<std::uint32_t, ScoreSet> by_attack{};  ///< Only where there are several kinds.
};

enum class Grouping : std::uint8_t { together, by_group };

/// One for all trials, or one for each of the log's groups. They are yet to be counted.
std::vector<SortedTrials> sort_trials(const TrialLog& log, Grouping grouping, unsigned threads);

/// With a `threshold`, it says what matches, in place of the log.
void count_trials(const TrialLog& log, Grouping grouping, std::optional<float> threshold,
                  std::span<SortedTrials> sorted, unsigned threads);

/// Adds the counts of trials, and the measures of one-to-one comparison.
void measure_verification(const TrialLog& log, const SortedTrials& trials,
                          const Resamples& resamples, double target_prior, Figures& figures);

/// LFW's figure: the mean accuracy of the folds, each at the best threshold for the others.
Measure fold_accuracy(const TrialLog& log);

}  // namespace ipse
