#include "evaluation/figures/analysis.hpp"

#include <algorithm>
#include <ranges>
#include <set>

namespace ipse {
namespace {

/// The sides of all the trials, or of one group's.
struct Participants {
  MeanByPerson failed_probes;
  MeanByPerson failed_references;
  std::set<std::uint32_t> people;
  std::vector<Search> searches;
};

class Analyst {
 public:
  Analyst(const TrialLog& log, const Protocol& protocol, unsigned threads)
      : log_(log),
        protocol_(protocol),
        threads_(threads),
        resamples_(log.people.size(), threads),
        searches_(search_galleries(log)),
        is_probe_(log.sides.size()),
        is_reference_(log.sides.size()) {
    log.for_each(
        [&](const Trial& one) { is_probe_[one.probe] = is_reference_[one.reference] = 1; });
  }

  Analysis of_all() {
    Analysis analysis;
    std::vector<SortedTrials> sorted = sort_trials(log_, Grouping::together, threads_);
    const auto impostors = sorted[0].impostor.sorted();
    if (const double eer = sweep({sorted[0].genuine.sorted()}, {impostors}, {}).eer; eer >= 0) {
      analysis.equal_error_threshold = threshold_at(impostors, eer);
    }
    if (!log_.has_matches) threshold_ = analysis.equal_error_threshold;
    if (protocol_.threshold) threshold_ = static_cast<float>(*protocol_.threshold);
    count_trials(log_, Grouping::together, threshold_, sorted, threads_);
    Figures& figures = analysis.figures.emplace_back(
        measure(sorted[0], participants(Grouping::together)[0], searches_.average_precisions));
    if (log_.folds > 1) figures.measures.insert(figures.measures.begin(), fold_accuracy(log_));
    if (!protocol_.report.empty()) analysis.curves = trace_curves(log_, sorted[0], searches_.all);
    analysis.curves.threshold = threshold_;
    return analysis;
  }

  /// At the threshold that `of_all` found.
  [[nodiscard]] std::vector<Figures> of_groups() const {
    if (log_.groups.size() == 1) return {};
    std::vector<SortedTrials> sorted = sort_trials(log_, Grouping::by_group, threads_);
    count_trials(log_, Grouping::by_group, threshold_, sorted, threads_);
    const std::vector<Participants> sides = participants(Grouping::by_group);
    std::vector<Figures> all;
    for (std::size_t group = 1; group < sorted.size(); ++group) {
      Figures figures = measure(sorted[group], sides[group], {});
      figures.group = log_.groups[group];
      if (figures.genuine_trials + figures.impostor_trials + figures.attack_trials == 0) continue;
      all.push_back(std::move(figures));
    }
    std::ranges::sort(all, {}, &Figures::group);
    return all;
  }

 private:
  [[nodiscard]] std::vector<Participants> participants(Grouping grouping) const {
    const bool grouped = grouping == Grouping::by_group;
    std::vector<Participants> all(grouped ? log_.groups.size() : 1);
    const bool either_way = log_.shape == TrialLog::Shape::pairs;
    for (const auto& [side, probed, enrolled] :
         std::views::zip(log_.sides, is_probe_, is_reference_)) {
      if (side.attack != 0 || probed + enrolled == 0) continue;
      Participants& group = all[grouped ? side.group : 0];
      const double failed = side.failed ? 1 : 0;
      if (enrolled != 0 || either_way) group.failed_references.add(side.person, failed);
      if (probed == 0 && !either_way) continue;
      group.failed_probes.add(side.person, failed);
      group.people.insert(side.person);
    }
    for (const Search& search : searches_.all) {
      all[grouped ? search.group : 0].searches.push_back(search);
    }
    return all;
  }

  [[nodiscard]] Figures measure(const SortedTrials& trials, const Participants& sides,
                                const MeanByPerson& average_precisions) const {
    Figures figures{.modality = log_.modality,
                    .system = log_.system,
                    .people = sides.people.size(),
                    .threshold = threshold_};
    std::vector<Measure>& measures = figures.measures;
    measure_verification(log_, trials, resamples_, protocol_.target_prior, figures);
    measures.insert_range(protocol_.closed_set ? measures.begin() : measures.end(),
                          measure_identification(sides.searches, average_precisions,
                                                 protocol_.closed_set, resamples_));
    const auto add_failures = [&](const MeanByPerson& failed, const char* name, const char* label) {
      if (failed.empty()) return;
      measures.push_back(as_error_rate(failed.measure({name, label, "failures"}, resamples_)));
    };
    add_failures(sides.failed_probes, "failure_to_acquire", "to acquire");
    add_failures(sides.failed_references, "failure_to_enrol", "to enrol");
    return figures;
  }

  const TrialLog& log_;
  const Protocol& protocol_;
  unsigned threads_;
  Resamples resamples_;
  Searches searches_;
  std::vector<std::uint8_t> is_probe_;
  std::vector<std::uint8_t> is_reference_;
  std::optional<float> threshold_;
};

}  // namespace

Analysis analyse(const TrialLog& log, const Protocol& protocol, unsigned threads) {
  Analyst analyst(log, protocol, threads);
  Analysis analysis = analyst.of_all();
  analysis.figures.append_range(analyst.of_groups());
  return analysis;
}

}  // namespace ipse
