#include "evaluation/run/experiment.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "core/fail.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "evaluation/run/closed_set.hpp"
#include "evaluation/virtual_people.hpp"

namespace ipse {
namespace {

std::vector<TrialPlan> plans_of(std::span<const Entry> entries, const Protocol& protocol) {
  return protocol.closed_set ? plan_closed_set(entries) : plan_trials(entries, protocol.references);
}

void note_names_alike(std::span<const Entry> entries, std::vector<std::string>& notes) {
  std::map<std::string, std::string_view> spellings;
  for (const Entry& entry : entries) {
    const auto first = spellings.try_emplace(lowercase(entry.subject), entry.subject).first->second;
    if (first == entry.subject) continue;
    notes.push_back(std::format("beware: {} and {} differ only in case, but count as two people",
                                first, entry.subject));
    return;
  }
}

void shift_entries(TrialPlan& plan, std::size_t by) {
  const auto shift = [&](std::vector<Presentation>& presentations) {
    for (std::size_t& entry : presentations | std::views::join) {
      entry += by;
    }
  };
  shift(plan.probes);
  for (TrialPlan::Enrolled& enrolled : plan.enrolled) {
    shift(enrolled.presentations);
  }
}

void add_virtual_people(std::span<const std::vector<Entry>> sets, const Protocol& protocol,
                        Experiment& experiment) {
  const std::vector<VirtualGroup> groups = glue_people(sets, protocol);
  std::map<std::size_t, std::size_t> place_of_origin;
  for (const VirtualGroup& group : groups) {
    for (TrialPlan& plan : plans_of(group.entries, protocol)) {
      if (plan.traits.size() > 1) plan.modality = "virtual";
      shift_entries(plan, experiment.glued.size());
      experiment.plans.push_back(std::move(plan));
    }
    for (const auto& [entry, origin] : std::views::zip(group.entries, group.origins)) {
      const auto [place, is_new] = place_of_origin.emplace(origin, experiment.samples.size());
      if (is_new) experiment.samples.push_back(entry);
      experiment.glued.push_back(entry);
      experiment.origins.push_back(place->second);
    }
  }
  experiment.notes.push_back(std::format(
      "{} VIRTUAL people, glued together from unrelated people's traits", protocol.virtual_people));
  if (groups.size() == 1) return;
  experiment.notes.push_back(std::format(
      "they meet in {} groups of up to {}; real people may come again in each, which narrows the "
      "intervals",
      groups.size(), groups[0].people));
}

}  // namespace

Experiment plan_experiment(std::span<const Dataset> datasets, const Protocol& protocol) {
  Experiment experiment;
  std::vector<std::vector<Entry>> sets;
  for (const Dataset& dataset : datasets) {
    std::vector<Entry> entries = load_dataset(dataset, {.group_column = protocol.by,
                                                        .with_missing_files = true,
                                                        .with_splits = protocol.closed_set});
    check_some_file_is_there(dataset, entries);
    note_names_alike(entries, experiment.notes);
    if (protocol.closed_set) {
      ClosedSet closed = naming(dataset.path.string(),
                                [&] { return close_set(std::move(entries), protocol.references); });
      entries = std::move(closed.entries);
      if (!std::ranges::contains(experiment.notes, closed.rule)) {
        experiment.notes.push_back(closed.rule);
      }
    }
    sets.push_back(std::move(entries));
  }
  if (protocol.virtual_people > 0) {
    add_virtual_people(sets, protocol, experiment);
  } else {
    experiment.samples = std::move(sets.at(0));
    experiment.plans = plans_of(experiment.samples, protocol);
  }
  return experiment;
}

void check_some_file_is_there(const Dataset& dataset, std::span<const Entry> entries) {
  const auto is_there = [](const Entry& entry) {
    std::error_code ignored;
    return fs::exists(entry.file, ignored);
  };
  if (std::ranges::any_of(entries, is_there)) return;
  fail(ErrorCode::bad_file, "{}: none of its files is there; the first would be {}",
       dataset.path.string(), entries.front().file.string());
}

}  // namespace ipse
