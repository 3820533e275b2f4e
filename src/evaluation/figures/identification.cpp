#include "evaluation/figures/identification.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "evaluation/figures/score_set.hpp"

namespace ipse {
namespace {

/// Leaves out attacks, and gives an unordered pair both ways round.
void for_each_comparison(const TrialLog& log, auto visit) {
  log.for_each([&](const Trial& trial) {
    if (trial.kind == TrialKind::attack) return;
    const bool genuine = trial.kind == TrialKind::genuine;
    const float score = or_no_score(trial.score);
    visit(trial.reference, trial.probe, score, genuine);
    if (log.shape == TrialLog::Shape::pairs) visit(trial.probe, trial.reference, score, genuine);
  });
}

/// How one reference ranks its own person's probes among the rest.
struct Retrieval {
  std::vector<float> mates;
  std::vector<std::uint32_t> passed;  ///< Others that reach each mate, but not the next.

  void add_other(float score) {
    if (mates.empty() || score < mates.front()) return;
    ++passed[std::ranges::upper_bound(mates, score) - mates.begin() - 1];
  }

  [[nodiscard]] double average_precision() const {
    double sum = 0;
    double others = 0;
    for (std::size_t k = mates.size(); k-- > 0;) {
      others += passed[k];
      const auto own = static_cast<double>(mates.end() - std::ranges::lower_bound(mates, mates[k]));
      sum += own / (own + others);
    }
    return sum / static_cast<double>(mates.size());
  }
};

/// Probes of people who are not enrolled are the strangers. If there are none, all probes are.
void mark_strangers(const TrialLog& log, const std::vector<bool>& is_reference,
                    std::vector<Search>& searches) {
  std::vector<bool> enrolled(log.people.size());
  for (std::size_t side = 0; side < log.sides.size(); ++side) {
    if (is_reference[side]) enrolled[log.sides[side].person] = true;
  }
  const bool all =
      std::ranges::all_of(searches, [&](const Search& s) { return enrolled[s.person]; });
  for (Search& search : searches) {
    search.stranger = all || !enrolled[search.person];
  }
}

struct Classified {
  double precision = 0;
  double recall = 0;
  double f1 = 0;
  double specificity = 0;
  double mcc = 0;
};

/// Gives each probe to the best-scoring person. A tie is an error, and a failure goes to no one.
class Classifier {
 public:
  explicit Classifier(std::span<const Search> searches) {
    for (const Search& search : searches) {
      if (!search.mated) continue;
      const std::size_t own = place_of(search.person);
      ++classes_[own].probes;
      if (search.found_within(1)) {
        ++classes_[own].right;
      } else {
        mistakes_.emplace_back(search.person, place_of(search.rival_person));
      }
    }
  }

  [[nodiscard]] std::size_t people() const {
    return std::ranges::count_if(classes_, [](const Class& one) { return one.probes > 0; });
  }

  /// Means are over the people probed. Each copy of a person is a class of its own.
  Classified operator()(Weights weights) const {
    std::vector<double> wrong(classes_.size());
    for (const auto& [person, given] : mistakes_) {
      wrong[given] += weights[person];
    }
    const auto copies = [&](const Class& one) { return one.probes > 0 ? weights[one.person] : 1; };
    double all = 0;
    for (const Class& one : classes_) {
      all += copies(one) * one.probes;
    }
    Classified sums;
    double people = 0;
    double agreement = 0;
    double spread_given = all * all;
    double spread_true = all * all;
    for (const auto& [one, falsely] : std::views::zip(classes_, wrong)) {
      const double weight = copies(one);
      const double given = one.right + falsely;
      agreement += weight * (one.right * all - given * one.probes);
      spread_given -= weight * given * given;
      spread_true -= weight * one.probes * one.probes;
      if (one.probes == 0 || weight == 0) continue;
      people += weight;
      sums.precision += given > 0 ? weight * one.right / given : 0;
      sums.recall += weight * one.right / one.probes;
      sums.f1 += weight * 2 * one.right / (given + one.probes);
      sums.specificity += weight * (1 - falsely / (all - one.probes));
    }
    const bool varied = spread_given > 0 && spread_true > 0;
    return {sums.precision / people, sums.recall / people, sums.f1 / people,
            sums.specificity / people,
            varied ? std::clamp(agreement / std::sqrt(spread_given * spread_true), -1.0, 1.0) : 0};
  }

 private:
  struct Class {
    std::uint32_t person;
    double probes = 0;
    double right = 0;
  };

  std::size_t place_of(std::uint32_t person) {
    const auto [found, is_new] = places_.try_emplace(person, classes_.size());
    if (is_new) classes_.push_back({person});
    return found->second;
  }

  std::map<std::uint32_t, std::size_t> places_;
  std::vector<Class> classes_;
  std::vector<std::pair<std::uint32_t, std::size_t>> mistakes_;  ///< Whose, and given to which.
};

Measure rank_measure(Measure named, std::span<const Search> searches, std::size_t rank,
                     const Resamples& resamples) {
  MeanByPerson found;
  for (const Search& search : searches) {
    if (search.mated) found.add(search.person, search.found_within(rank) ? 1 : 0);
  }
  Measure measure = found.measure(std::move(named), resamples);
  const Measure missed = as_error_rate({.name = "",
                                        .trials = measure.trials,
                                        .value = 1 - measure.value.value_or(0),
                                        .interval = Measure::Interval{}});
  measure.rough = missed.rough;
  if (measure.interval && missed.interval) {
    measure.interval->low = std::min(measure.interval->low, 1 - missed.interval->high);
  }
  return measure;
}

void add_classification(std::span<const Search> searches, const std::string& topic,
                        const Resamples& resamples, std::vector<Measure>& measures) {
  using enum Measure::Unit;
  const std::size_t trials =
      measures
          .emplace_back(
              rank_measure({"closed_set_accuracy", "accuracy", topic}, searches, 1, resamples))
          .trials;
  const Classifier classify(searches);
  const Estimates<Classified> found{classify(resamples.each_once()),
                                    resamples.of_each(classify.people(), classify)};
  const auto add = [&](const std::string& name, const char* label, Measure::Unit unit,
                       double Classified::* member) {
    measures.push_back(found.measure({"closed_set_" + name, label, topic, unit, trials}, member));
  };
  add("precision", "macro precision", share, &Classified::precision);
  add("recall", "macro recall", share, &Classified::recall);
  add("f1", "macro F1", share, &Classified::f1);
  add("specificity", "macro specificity", share, &Classified::specificity);
  add("mcc", "multi-class MCC", number, &Classified::mcc);
}

void add_open_set(std::span<const Search> searches, const Resamples& resamples,
                  std::vector<Measure>& measures) {
  ScoreSet mated(true);
  ScoreSet strangers(false);
  const auto deal = [&](auto visit) {
    for (const Search& one : searches) {
      if (one.mated) visit(mated, one.found_within(1) ? one.mate : no_score, one.person);
      if (one.stranger) visit(strangers, one.rival, one.person);
    }
  };
  deal([](ScoreSet& set, float score, std::uint32_t) { set.add(score); });
  mated.sort(1);
  strangers.sort(1);
  deal([](ScoreSet& set, float score, std::uint32_t person) {
    set.count({.score = score}, person, person);
  });
  mated.finish(1);
  strangers.finish(1);
  const Estimates<Contest> contest = estimate_contest(mated, strangers, resamples, 0.5);
  for (std::size_t place = 0; place < 3; ++place) {
    const double rate = fixed_rates.at(place);
    measures.push_back(misses_at_rate(
        {std::format("fnir_at_{:g}", rate), std::format("FNIR at an FPIR of {:g}%", 100 * rate),
         "open-set identification"},
        contest, place));
    if (!measures.back().value) break;
  }
}

}  // namespace

Searches search_galleries(const TrialLog& log) {
  if (log.shape == TrialLog::Shape::list) return {};
  Searches found{std::vector<Search>(log.sides.size()), {}};
  std::vector<Retrieval> retrievals(log.sides.size());
  std::vector<bool> is_reference(log.sides.size());
  for_each_comparison(log,
                      [&](std::uint32_t reference, std::uint32_t probe, float score, bool own) {
                        Search& search = found.all[probe];
                        ++search.met;
                        is_reference[reference] = true;
                        if (own) {
                          search.mated = true;
                          search.mate = std::max(search.mate, score);
                          retrievals[reference].mates.push_back(score);
                        } else if (score > search.rival) {
                          search.rival = score;
                          search.rival_person = log.sides[reference].person;
                        }
                      });
  for (Retrieval& retrieval : retrievals) {
    std::ranges::sort(retrieval.mates);
    retrieval.passed.resize(retrieval.mates.size());
  }
  for_each_comparison(log,
                      [&](std::uint32_t reference, std::uint32_t probe, float score, bool own) {
                        if (own) return;
                        found.all[probe].ahead += score >= found.all[probe].mate ? 1 : 0;
                        retrievals[reference].add_other(score);
                      });

  for (auto [side, search, retrieval] : std::views::zip(log.sides, found.all, retrievals)) {
    search.person = side.person;
    search.group = side.group;
    if (retrieval.mates.empty()) continue;
    found.average_precisions.add(side.person, retrieval.average_precision());
  }
  std::erase_if(found.all, [](const Search& search) { return search.met == 0; });
  mark_strangers(log, is_reference, found.all);
  return found;
}

std::vector<Measure> measure_identification(std::span<const Search> searches,
                                            const MeanByPerson& average_precisions, bool closed_set,
                                            const Resamples& resamples) {
  const bool contested = std::ranges::any_of(
      searches, [](const Search& one) { return one.mated && one.rival_person != Search::no_one; });
  if (!contested) return {};
  const std::string topic = "closed-set identification";
  std::vector<Measure> measures;
  if (closed_set) add_classification(searches, topic, resamples, measures);
  if (!average_precisions.empty()) {
    measures.push_back(average_precisions.measure({"map", "mAP", topic}, resamples));
  }
  const std::size_t gallery = std::ranges::max(searches, {}, &Search::met).met;
  for (const std::size_t rank : {1UZ, 5UZ, 10UZ}) {
    if (rank >= gallery) break;
    measures.push_back(
        rank_measure({std::format("rank_{}", rank), std::format("rank {}", rank), topic}, searches,
                     rank, resamples));
  }
  if (!closed_set) add_open_set(searches, resamples, measures);
  return measures;
}

}  // namespace ipse
