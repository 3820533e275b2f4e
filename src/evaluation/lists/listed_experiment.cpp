#include "evaluation/lists/listed_experiment.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "core/fail.hpp"
#include "evaluation/lists/companions.hpp"
#include "evaluation/lists/people_finder.hpp"
#include "evaluation/report/wording.hpp"
#include "modalities/trait.hpp"

namespace ipse {
namespace {

constexpr std::array<std::string_view, 5> form_names{"LFW", "VoxCeleb", "Kaldi", "ASVspoof",
                                                     "ASVspoof"};

/// Gives each named sample one entry.
class ListPlanner {
 public:
  ListPlanner(TrialList list, const ListPlace& place, std::string modality)
      : list_(std::move(list)), modality_(std::move(modality)) {
    std::vector<bool> probed(list_.names.size());
    for (const TrialList::Line& line : list_.lines) {
      probed[line.probe] = true;
    }
    for (const auto& [speaker, samples] : read_enrolments(list_.form, place)) {
      for (const std::string& name : samples) {
        const std::uint32_t sample = list_.names.number(name);
        // Kaldi's lists may hold a speaker's probes too.
        if (sample < probed.size() && probed[sample]) continue;
        std::vector<std::uint32_t>& enrolled = enrolments_[list_.names.number(speaker)];
        if (enrolled.size() < max_references) enrolled.push_back(sample);
      }
    }
    for (std::size_t name = 0; name < list_.names.size(); ++name) {
      people_.add_sample(list_.names[name]);
    }
  }

  Experiment of_samples() && {
    for (const TrialList::Line& line : list_.lines) {
      experiment_.samples[probe_of(line)].subject = list_.names[line.reference];
    }
    return std::move(experiment_);
  }

  Experiment of_trials() && {
    find_people();
    TrialPlan plan{modality_, {modality_}};
    plan.is_list = true;
    plan.folds = list_.folds;
    std::optional<std::uint32_t> last_reference;
    for (const TrialList::Line& line : list_.lines) {
      if (std::exchange(last_reference, line.reference) != line.reference) {
        plan.enrolled.push_back({references_of(line.reference)});
      }
      plan.enrolled.back().listed.push_back(probe_of(line));
    }
    for (std::size_t entry = 0; entry < experiment_.samples.size(); ++entry) {
      plan.probes.push_back({entry});
    }
    experiment_.plans.push_back(std::move(plan));
    return std::move(experiment_);
  }

 private:
  void find_people() {
    for (const TrialList::Line& line : list_.lines) {
      people_.add_trial(line.reference, line.probe, line.kind != TrialKind::impostor);
    }
    for (const auto& [speaker, samples] : enrolments_) {
      for (const std::uint32_t sample : samples) {
        people_.add_trial(speaker, sample, true);
      }
    }
    for (const TrialList::Line& line : list_.lines) {
      if (line.kind != TrialKind::impostor) continue;
      if (people_.person_of(line.reference) != people_.person_of(line.probe)) continue;
      fail(ErrorCode::bad_file, "line {}: by the other lines, {} and {} are one person",
           line.number, list_.names[line.reference], list_.names[line.probe]);
    }
  }

  std::size_t entry_of(std::uint32_t name, std::uint32_t attack) {
    const auto [place, is_new] = entries_.try_emplace({name, attack}, experiment_.samples.size());
    if (is_new) {
      experiment_.samples.push_back({.key = list_.names[name],
                                     .file = {},
                                     .subject = people_.person_of(name),
                                     .modality = modality_,
                                     .attack = list_.attacks[attack]});
    }
    return place->second;
  }

  std::size_t probe_of(const TrialList::Line& line) { return entry_of(line.probe, line.attack); }

  std::vector<Presentation> references_of(std::uint32_t name) {
    const auto enrolled = enrolments_.find(name);
    if (enrolled == enrolments_.end()) return {{entry_of(name, 0)}};
    const auto presented = [&](std::uint32_t sample) { return Presentation{entry_of(sample, 0)}; };
    return {std::from_range, enrolled->second | std::views::transform(presented)};
  }

  TrialList list_;
  std::string modality_;
  std::map<std::uint32_t, std::vector<std::uint32_t>> enrolments_;
  PeopleFinder people_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> entries_;
  Experiment experiment_;
};

Experiment read_experiment(const Dataset& dataset, const ListPlace& place) {
  TrialList list = read_trial_list(as_text(read_file(dataset.path, largest_manifest)));
  const TrialList::Form form = list.form;
  std::string modality = form == TrialList::Form::lfw ? "face" : "voice";
  if (!dataset.modality.empty()) modality = trait_entry(dataset.modality).info.name;
  const std::string note =
      std::format("read as a list of {}'s, with {} lines", form_names.at(std::to_underlying(form)),
                  shown_count(list.lines.size()));

  ListPlanner planner(std::move(list), place, modality);
  Experiment experiment = form == TrialList::Form::asvspoof_samples
                              ? std::move(planner).of_samples()
                              : std::move(planner).of_trials();
  experiment.notes.push_back(note);
  const std::vector names(std::from_range, experiment.samples | std::views::transform(&Entry::key));
  const std::vector<fs::path> files = locate_samples(form, place, names);
  for (auto [entry, file] : std::views::zip(experiment.samples, files)) {
    entry.file = file;
    entry.dpi = dataset.dpi;
  }
  return experiment;
}

}  // namespace

Experiment plan_listed_experiment(const Dataset& list, const Protocol& protocol) try {
  Experiment experiment =
      naming(list.path.string(), [&] { return read_experiment(list, {list.path, protocol.root}); });
  check_some_file_is_there(list, experiment.samples);
  return experiment;
} catch (const fs::filesystem_error& error) {
  fail(ErrorCode::bad_file, "{}: {}", error.path1().string(), error.code().message());
}

}  // namespace ipse
