#include "evaluation/figures/curves.hpp"

#include <algorithm>
#include <ranges>

namespace ipse {
namespace {

constexpr std::size_t histogram_bins = 60;
constexpr std::size_t worst_shown = 10;
constexpr std::size_t deepest_rank = 100;

using Sorted = std::span<const float>;

Sorted without_failures(Sorted scores) {
  return {std::ranges::upper_bound(scores, no_score), scores.end()};
}

double count_below(Sorted scores, float threshold) {
  return static_cast<double>(std::ranges::lower_bound(scores, threshold) - scores.begin());
}

Figures::OperatingPoint errors_at(float threshold, Sorted genuine, Sorted impostor) {
  return {1 - count_below(impostor, threshold) / static_cast<double>(impostor.size()),
          count_below(genuine, threshold) / static_cast<double>(genuine.size())};
}

std::vector<Figures::OperatingPoint> trace_errors(Sorted genuine, Sorted impostor) {
  if (genuine.empty() || impostor.empty()) return {};
  constexpr float above_all = std::numeric_limits<float>::infinity();
  std::vector<float> thresholds{above_all};
  for (const Sorted scores : {without_failures(genuine), without_failures(impostor)}) {
    for (std::size_t rank = 0; 2 * rank < scores.size(); rank += 1 + rank / 16) {
      for (const float score : {scores[rank], scores[scores.size() - 1 - rank]}) {
        thresholds.insert(thresholds.end(), {score, std::nextafter(score, above_all)});
      }
    }
  }
  std::ranges::sort(thresholds, std::greater{});
  std::vector<Figures::OperatingPoint> points;
  points.reserve(thresholds.size());
  for (const float threshold : thresholds) {
    points.push_back(errors_at(threshold, genuine, impostor));
  }
  return points;
}

/// The outer bins also take the last thousandth of each kind, so that a stray cannot squash the
/// rest.
void trace_histograms(const std::array<Sorted, 3>& kinds, Curves& curves) {
  std::vector<double> ends;
  for (const Sorted scores : kinds) {
    if (scores.empty()) continue;
    const std::size_t strays = scores.size() / 1000;
    ends.insert(ends.end(), {scores[strays], scores[scores.size() - 1 - strays]});
  }
  if (ends.empty()) return;
  const auto [low, high] = std::ranges::minmax(ends);
  const double margin = high > low ? (high - low) / 20 : std::max(1.0, std::abs(low));
  curves.lowest = low - margin;
  curves.highest = high + margin;
  for (auto [scores, counts] : std::views::zip(kinds, curves.counts)) {
    double before = 0;
    for (std::size_t bin = 1; bin <= histogram_bins && !scores.empty(); ++bin) {
      const double edge =
          std::lerp(curves.lowest, curves.highest, static_cast<double>(bin) / histogram_bins);
      const double below = bin < histogram_bins ? count_below(scores, static_cast<float>(edge))
                                                : static_cast<double>(scores.size());
      counts.push_back(below - std::exchange(before, below));
    }
  }
}

std::vector<double> trace_ranks(std::span<const Search> searches) {
  std::size_t mated = 0;
  std::size_t gallery = 0;
  std::vector<double> found(deepest_rank);
  for (const Search& search : searches) {
    if (!search.mated) continue;
    ++mated;
    gallery = std::max<std::size_t>(gallery, search.met);
    if (search.found_within(deepest_rank)) ++found[search.ahead];
  }
  found.resize(gallery > 1 ? std::min(gallery, deepest_rank) : 0);
  double sum = 0;
  for (double& share : found) {
    sum += share;
    share = sum / static_cast<double>(mated);
  }
  return found;
}

void find_worst(const TrialLog& log, Curves& curves) {
  std::array<std::vector<Trial>, 3> worst;
  log.for_each([&](const Trial& trial) {
    const auto is_worse = [](const Trial& a, const Trial& b) {
      return a.kind == TrialKind::genuine ? a.score < b.score : a.score > b.score;
    };
    std::vector<Trial>& kept = worst[std::to_underlying(trial.kind)];
    if (kept.size() == worst_shown ? !is_worse(trial, kept.back()) : std::isnan(trial.score)) {
      return;
    }
    kept.insert(std::ranges::upper_bound(kept, trial, is_worse), trial);
    if (kept.size() > worst_shown) kept.pop_back();
  });
  for (auto [trials, named] : std::views::zip(worst, curves.worst)) {
    for (const Trial& trial : trials) {
      const TrialLog::Side& reference = log.sides[trial.reference];
      const TrialLog::Side& probe = log.sides[trial.probe];
      named.push_back({log.people[reference.person], reference.key,
                       probe.attack != 0 ? log.attacks[probe.attack] : log.people[probe.person],
                       probe.key, trial.score});
    }
  }
}

}  // namespace

Curves trace_curves(const TrialLog& log, const SortedTrials& trials,
                    std::span<const Search> searches) {
  Curves curves{.system = log.system,
                .errors = trace_errors(trials.genuine.sorted(), trials.impostor.sorted()),
                .found_by_rank = trace_ranks(searches)};
  for (int k = -4 * Curves::widest_llr; k <= 4 * Curves::widest_llr && !curves.errors.empty();
       ++k) {
    const float llr = static_cast<float>(k) / 4;
    curves.errors_at_llr.emplace_back(
        llr, errors_at(llr, trials.genuine.sorted(), trials.impostor.sorted()));
  }
  trace_histograms(
      {without_failures(trials.genuine.sorted()), without_failures(trials.impostor.sorted()),
       without_failures(trials.attacks.sorted())},
      curves);
  find_worst(log, curves);
  return curves;
}

}  // namespace ipse
