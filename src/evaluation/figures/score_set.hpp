#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/random.hpp"
#include "evaluation/figures/resampling.hpp"
#include "evaluation/figures/sweep.hpp"
#include "evaluation/figures/trial_log.hpp"

namespace ipse {

/// Sums over trials of one kind.
struct Totals {
  double trials = 0;
  double matched = 0;
  double accepted = 0;
  double loss = 0;  ///< In nats, with the scores taken as LLRs.
};

/// Trials of one kind. Each is given twice: to `add`, and after `sort` to `count`.
///
/// Exact figures come from all the scores. Resampling takes a selection: the 32,768 trials nearest
/// to an error, half of as many again at double weight, a quarter of the next 65,536, and so on.
/// So its cost grows with the logarithm of the trials, and every rate is known to under 1% of
/// itself.
class ScoreSet {
 public:
  explicit ScoreSet(bool genuine) : genuine_(genuine) {}

  void reserve(std::size_t count) { scores_.reserve(count); }
  void add(float score) { scores_.push_back(score); }
  void sort(unsigned threads);
  void count(const Trial& trial, std::uint32_t person, std::uint32_t other_person);
  void finish(unsigned threads);

  [[nodiscard]] std::size_t size() const { return scores_.size(); }
  [[nodiscard]] std::span<const float> sorted() const { return scores_; }
  [[nodiscard]] const Totals& totals() const { return totals_; }
  [[nodiscard]] std::size_t people() const { return people_; }

  struct Drawn {
    Totals totals;
    std::span<const float> scores;
    std::vector<float> weights;
  };
  /// A trial of two people counts once for each pair of their copies.
  [[nodiscard]] Drawn drawn(Weights weights) const;

 private:
  struct Selected {
    float score;
    float weight;
    float loss;
    std::uint32_t person;
    std::uint32_t other_person;
    bool matched;
    bool accepted;
  };

  [[nodiscard]] double loss_of(float score) const;
  [[nodiscard]] float badness(float score) const { return genuine_ ? -score : score; }

  bool genuine_;
  std::vector<float> scores_;
  Totals totals_;
  std::vector<float>
      bands_;  ///< Rising badness. A trial's chance halves for each that it is within.
  Random random_{1};
  std::vector<Selected> selected_;
  std::vector<float> selected_scores_;
  std::size_t people_ = 0;
};

/// Genuine trials against others.
struct Contest {
  Totals genuine{};
  Totals other{};
  Swept swept{};
};

Estimates<Contest> estimate_contest(const ScoreSet& genuine, const ScoreSet& other,
                                    const Resamples& resamples, double target_prior);

/// The FNMR at one of `fixed_rates`, with no value if the others are too few to count that rate.
Measure misses_at_rate(Measure named, const Estimates<Contest>& contest, std::size_t place);

}  // namespace ipse
