#include "evaluation/figures/score_set.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <unordered_set>

#include "core/statistics.hpp"

namespace ipse {
namespace {

constexpr std::size_t kept_whole = 32768;
constexpr std::size_t losses_at_once = 65536;

}  // namespace

void ScoreSet::sort(unsigned threads) {
  sort_scores(scores_, threads);
  for (std::size_t rank = kept_whole; rank < size(); rank *= 2) {
    bands_.insert(bands_.begin(), badness(scores_[genuine_ ? rank : size() - 1 - rank]));
  }
}

void ScoreSet::count(const Trial& trial, std::uint32_t person, std::uint32_t other_person) {
  totals_.matched += trial.matched ? 1 : 0;
  totals_.accepted += trial.accepted ? 1 : 0;
  const float score = or_no_score(trial.score);
  const auto halvings = static_cast<unsigned>(
      std::ranges::count_if(bands_, [&](float band) { return badness(score) <= band; }));
  const std::uint64_t one_in = std::uint64_t{1} << halvings;
  if ((random_.bits() & (one_in - 1)) != 0) return;
  selected_.push_back({score, static_cast<float>(one_in), static_cast<float>(loss_of(score)),
                       person, other_person, trial.matched, trial.accepted});
}

void ScoreSet::finish(unsigned threads) {
  const auto parts = scores_ | std::views::chunk(losses_at_once);
  std::vector<double> losses(parts.size());
  parallel_for(losses.size(), threads, [&](std::size_t k) {
    double sum = 0;
    for (const float score : parts[k]) {
      sum += loss_of(score);
    }
    losses[k] = sum;
  });
  totals_.loss = std::accumulate(losses.begin(), losses.end(), 0.0);
  totals_.trials = static_cast<double>(size());

  std::ranges::stable_sort(selected_, {}, &Selected::score);
  std::unordered_set<std::uint32_t> people;
  for (const Selected& one : selected_) {
    selected_scores_.push_back(one.score);
    people.insert(one.person);
  }
  people_ = people.size();
}

ScoreSet::Drawn ScoreSet::drawn(Weights weights) const {
  Drawn drawn{{}, selected_scores_, std::vector<float>(selected_.size())};
  Totals totals;
  for (std::size_t k = 0; k < selected_.size(); ++k) {
    const Selected& one = selected_[k];
    const int others = one.person == one.other_person ? 1 : weights[one.other_person];
    const float weight = one.weight * static_cast<float>(weights[one.person] * others);
    drawn.weights[k] = weight;
    totals.trials += weight;
    totals.matched += one.matched ? weight : 0;
    totals.accepted += one.accepted ? weight : 0;
    totals.loss += static_cast<double>(weight) * one.loss;
  }
  drawn.totals = totals;
  return drawn;
}

/// A failure says nothing, as an LLR of 0 does.
double ScoreSet::loss_of(float score) const {
  return log_loss(score == no_score ? 0 : score, genuine_);
}

Estimates<Contest> estimate_contest(const ScoreSet& genuine, const ScoreSet& other,
                                    const Resamples& resamples, double target_prior) {
  const auto of_draw = [&](Weights weights) {
    const ScoreSet::Drawn mates = genuine.drawn(weights);
    const ScoreSet::Drawn others = other.drawn(weights);
    return Contest{mates.totals, others.totals,
                   sweep({mates.scores, mates.weights}, {others.scores, others.weights},
                         fixed_rates, target_prior)};
  };
  const auto people = [](const ScoreSet& set, const ScoreSet& instead) {
    return set.size() > 0 ? set.people() : instead.people();
  };
  return {{genuine.totals(), other.totals(),
           sweep({genuine.sorted()}, {other.sorted()}, fixed_rates, target_prior)},
          resamples.of_each(std::min(people(genuine, other), people(other, genuine)), of_draw)};
}

Measure misses_at_rate(Measure named, const Estimates<Contest>& contest, std::size_t place) {
  named.trials = static_cast<std::size_t>(contest.exact.genuine.trials);
  const double rate = fixed_rates.at(place);
  const double others = contest.exact.other.trials;
  if (others < std::round(1 / rate)) return named;
  named.rough =
      as_error_rate({.name = "", .trials = static_cast<std::size_t>(others), .value = rate}).rough;
  return as_error_rate(contest.measure(
      std::move(named), [&](const Contest& one) { return one.swept.fnmr_at[place]; }));
}

}  // namespace ipse
