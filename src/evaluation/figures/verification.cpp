#include "evaluation/figures/verification.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <numbers>
#include <numeric>
#include <ranges>

namespace ipse {
namespace {

/// Calls `visit` with each trial, and each set that it belongs in.
void deal_trials(const TrialLog& log, Grouping grouping, std::span<SortedTrials> sorted,
                 auto visit) {
  std::vector<std::uint32_t> groups(log.sides.size());
  if (grouping == Grouping::by_group) {
    std::ranges::transform(log.sides, groups.begin(), &TrialLog::Side::group);
  }
  log.for_each([&](const Trial& trial) {
    SortedTrials& group = sorted[groups[trial.probe]];
    if (trial.kind != TrialKind::attack) {
      visit(trial, trial.kind == TrialKind::genuine ? group.genuine : group.impostor);
      return;
    }
    visit(trial, group.attacks);
    if (log.attacks.size() > 2) {
      visit(trial, group.by_attack.try_emplace(log.sides[trial.probe].attack, false).first->second);
    }
  });
}

void for_each_set(std::span<SortedTrials> sorted, const std::function<void(ScoreSet&)>& visit) {
  for (SortedTrials& group : sorted) {
    for (ScoreSet* set : {&group.genuine, &group.impostor, &group.attacks}) {
      visit(*set);
    }
    std::ranges::for_each(group.by_attack | std::views::values, visit);
  }
}

/// Of matches and non-matches.
struct Confusion {
  explicit Confusion(const Contest& contest)
      : hits(contest.genuine.matched),
        misses(contest.genuine.trials - hits),
        false_alarms(contest.other.matched),
        rejections(contest.other.trials - false_alarms) {}

  [[nodiscard]] double accuracy() const {
    return (hits + rejections) / (hits + rejections + misses + false_alarms);
  }
  [[nodiscard]] double precision() const { return hits > 0 ? hits / (hits + false_alarms) : 0; }
  [[nodiscard]] double recall() const { return hits / (hits + misses); }
  [[nodiscard]] double f1() const { return 2 * hits / (2 * hits + misses + false_alarms); }
  [[nodiscard]] double mcc() const {
    const double spread = std::sqrt((hits + false_alarms) * (hits + misses) *
                                    (rejections + false_alarms) * (rejections + misses));
    return spread > 0 ? (hits * rejections - false_alarms * misses) / spread : 0;
  }

  double hits;
  double misses;
  double false_alarms;
  double rejections;
};

/// Adds measures of one contest under one topic.
class Listing {
 public:
  using Value = std::function<double(const Contest&)>;

  Listing(const Estimates<Contest>& contest, std::string topic, Figures& figures)
      : contest_(contest), topic_(std::move(topic)), measures_(figures.measures) {}

  void add(std::string name, std::string label, Measure::Unit unit, const Value& value) {
    measures_.push_back(
        contest_.measure({std::move(name), std::move(label), topic_, unit, fewer()}, value));
  }

  /// Nothing, if there are no such trials.
  void add_errors(std::string name, std::string label, double trials, const Value& value) {
    if (trials == 0) return;
    add(std::move(name), std::move(label), Measure::Unit::share, value);
    measures_.back().trials = static_cast<std::size_t>(trials);
    measures_.back() = as_error_rate(std::move(measures_.back()));
  }

  void add_eer(std::string name, std::string label) {
    add_errors(std::move(name), std::move(label), static_cast<double>(fewer()),
               [](const Contest& one) { return one.swept.eer; });
  }

  [[nodiscard]] std::size_t fewer() const {
    return static_cast<std::size_t>(
        std::min(contest_.exact.genuine.trials, contest_.exact.other.trials));
  }

 private:
  const Estimates<Contest>& contest_;
  std::string topic_;
  std::vector<Measure>& measures_;
};

void list_over_thresholds(const Estimates<Contest>& contest, double prior, Figures& figures) {
  using enum Measure::Unit;
  const std::string topic = "over all thresholds";
  Listing list(contest, topic, figures);
  if (list.fewer() == 0) {
    if (figures.attack_trials == 0) figures.measures.push_back({"eer", "EER", topic});
    return;
  }
  list.add_eer("eer", "EER");
  for (std::size_t place = 1; place < fixed_rates.size(); ++place) {
    const double rate = fixed_rates.at(place);
    const Measure& added = figures.measures.emplace_back(
        misses_at_rate({std::format("fnmr_at_{:.{}f}", rate, place + 1),
                        std::format("FNMR at an FMR of {:g}%", 100 * rate), topic},
                       contest, place));
    if (!added.value) break;
    figures.fnmr_at.push_back({rate, *added.value});
  }
  list.add("auc", "AUC", number, [](const Contest& one) { return one.swept.auc; });
  list.add("auc_pr", "AUC-PR", number,
           [](const Contest& one) { return one.swept.average_precision; });
  list.add("min_dcf", std::format("minDCF at a prior of {:g}", prior), number,
           [](const Contest& one) { return one.swept.min_dcf; });
  list.add("cllr", "Cllr", number, [](const Contest& one) {
    return (one.genuine.loss / one.genuine.trials + one.other.loss / one.other.trials) /
           (2 * std::numbers::ln2);
  });
  list.add("min_cllr", "minCllr", number, [](const Contest& one) { return one.swept.min_cllr; });
}

double others_matched(const Contest& one) {
  return one.other.matched / one.other.trials;
}

double others_accepted(const Contest& one) {
  return one.other.accepted / one.other.trials;
}

void list_at_threshold(const Estimates<Contest>& contest, Figures& figures) {
  using enum Measure::Unit;
  Listing list(contest, "at the threshold", figures);
  list.add_errors("fmr", "FMR", contest.exact.other.trials, others_matched);
  list.add_errors("fnmr", "FNMR", contest.exact.genuine.trials,
                  [](const Contest& one) { return Confusion(one).misses / one.genuine.trials; });
  if (list.fewer() == 0) return;
  const auto add = [&](const char* name, const char* label, Measure::Unit unit, auto member) {
    list.add(name, label, unit, [&](const Contest& one) { return (Confusion(one).*member)(); });
  };
  add("accuracy", "accuracy", share, &Confusion::accuracy);
  add("precision", "precision", share, &Confusion::precision);
  add("recall", "recall", share, &Confusion::recall);
  add("f1", "F1", share, &Confusion::f1);
  add("mcc", "MCC", number, &Confusion::mcc);
}

void list_decisions(const Estimates<Contest>& contest, Figures& figures) {
  Listing list(contest, "whole decisions", figures);
  list.add_errors("genuine_refused", "genuine not accepted", contest.exact.genuine.trials,
                  [](const Contest& one) {
                    return (one.genuine.trials - one.genuine.accepted) / one.genuine.trials;
                  });
  list.add_errors("impostors_accepted", "impostors accepted", contest.exact.other.trials,
                  others_accepted);
}

void list_attacks(const TrialLog& log, const Estimates<Contest>& contest, const std::string& suffix,
                  const std::string& kind, Figures& figures) {
  Listing list(contest, "forgeries and attacks", figures);
  const double trials = contest.exact.other.trials;
  list.add_eer("attack_eer" + suffix, kind + ": EER");
  if (log.has_decisions) {
    list.add_errors("attacks_accepted" + suffix, kind + ": accepted", trials, others_accepted);
  } else if (log.has_matches || figures.threshold) {
    list.add_errors("attacks_accepted" + suffix, kind + ": matched", trials, others_matched);
  }
}

struct FoldTrial {
  float score;
  bool genuine;
  std::size_t fold;
};

/// Midway between scores. Of thresholds that do equally well, the lowest.
float best_threshold(std::span<const FoldTrial> sorted, std::size_t left_out) {
  float best = std::numeric_limits<float>::lowest();
  std::optional<long> most;
  long gain = 0;  // From refusing all so far.
  float last = no_score;
  for (const auto& [score, genuine, fold] : sorted) {
    if (fold == left_out) continue;
    if (score > last && (!most || gain > *most)) {
      most = gain;
      if (last != no_score) {
        best = std::max(std::midpoint(last, score), std::nextafter(last, score));
      }
    }
    gain += genuine ? -1 : 1;
    last = score;
  }
  return most && gain > *most ? std::numeric_limits<float>::infinity() : best;
}

}  // namespace

std::vector<SortedTrials> sort_trials(const TrialLog& log, Grouping grouping, unsigned threads) {
  const bool grouped = grouping == Grouping::by_group;
  std::vector<SortedTrials> sorted(grouped ? log.groups.size() : 1);
  std::vector<std::array<std::size_t, 3>> of_side(log.sides.size());
  log.for_each([&](const Trial& one) { ++of_side[one.probe][std::to_underlying(one.kind)]; });
  std::vector<std::array<std::size_t, 2>> sizes(sorted.size());
  for (const auto& [side, counts] : std::views::zip(log.sides, of_side)) {
    sizes[grouped ? side.group : 0][0] += counts[0];
    sizes[grouped ? side.group : 0][1] += counts[1];
  }
  for (auto [group, size] : std::views::zip(sorted, sizes)) {
    group.genuine.reserve(size[0]);
    group.impostor.reserve(size[1]);
  }
  deal_trials(log, grouping, sorted, [](const Trial& one, ScoreSet& set) { set.add(one.score); });
  for_each_set(sorted, [&](ScoreSet& set) { set.sort(threads); });
  return sorted;
}

void count_trials(const TrialLog& log, Grouping grouping, std::optional<float> threshold,
                  std::span<SortedTrials> sorted, unsigned threads) {
  const std::vector people(std::from_range,
                           log.sides | std::views::transform(&TrialLog::Side::person));
  deal_trials(log, grouping, sorted, [&](Trial trial, ScoreSet& set) {
    if (threshold) trial.matched = trial.score >= *threshold;
    const std::uint32_t claimed = people[trial.reference];
    set.count(trial, trial.kind == TrialKind::impostor ? people[trial.probe] : claimed, claimed);
  });
  for_each_set(sorted, [&](ScoreSet& set) { set.finish(threads); });
}

void measure_verification(const TrialLog& log, const SortedTrials& trials,
                          const Resamples& resamples, double target_prior, Figures& figures) {
  figures.genuine_trials = trials.genuine.size();
  figures.impostor_trials = trials.impostor.size();
  figures.attack_trials = trials.attacks.size();
  const auto against = [&](const ScoreSet& other) {
    return estimate_contest(trials.genuine, other, resamples, target_prior);
  };
  const Estimates<Contest> contest = against(trials.impostor);
  list_over_thresholds(contest, target_prior, figures);
  if (log.has_matches || figures.threshold) list_at_threshold(contest, figures);
  if (log.has_decisions) list_decisions(contest, figures);
  if (figures.attack_trials > 0) {
    list_attacks(log, against(trials.attacks), "", log.attacks.size() == 2 ? log.attacks[1] : "all",
                 figures);
  }
  std::map<std::string, const ScoreSet*> kinds;
  for (const auto& [attack, set] : trials.by_attack) {
    kinds[log.attacks[attack]] = &set;
  }
  for (const auto& [kind, set] : kinds) {
    list_attacks(log, against(*set), ":" + kind, kind, figures);
  }

  const auto value = [&](std::string_view name) {
    const Measure* measure = figures.find(name);
    return measure != nullptr ? measure->value : std::nullopt;
  };
  figures.eer = value("eer");
  figures.attack_eer = value("attack_eer");
  figures.genuine_refused = value("genuine_refused");
  figures.impostors_accepted = value("impostors_accepted");
  figures.attacks_accepted = value("attacks_accepted");
}

Measure fold_accuracy(const TrialLog& log) {
  const std::size_t each = log.size() / log.folds;
  std::vector<FoldTrial> trials;
  log.for_each([&](const Trial& one) {
    trials.push_back(
        {or_no_score(one.score), one.kind == TrialKind::genuine, trials.size() / each});
  });
  std::ranges::sort(trials, {}, &FoldTrial::score);
  std::size_t right = 0;
  for (std::size_t fold = 0; fold < log.folds; ++fold) {
    const float threshold = best_threshold(trials, fold);
    right += std::ranges::count_if(trials, [&](const FoldTrial& one) {
      return one.fold == fold && (one.score >= threshold) == one.genuine;
    });
  }
  return {.name = "fold_accuracy",
          .label = std::format("mean accuracy of {} folds", log.folds),
          .topic = "the list's own protocol",
          .trials = log.size(),
          .value = static_cast<double>(right) / static_cast<double>(log.size())};
}

}  // namespace ipse
