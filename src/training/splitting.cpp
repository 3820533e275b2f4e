#include "training/splitting.hpp"

#include <algorithm>
#include <format>
#include <map>
#include <ranges>
#include <set>

#include "core/files.hpp"
#include "core/random.hpp"
#include "evaluation/calibrating.hpp"

namespace ipse::training {
namespace {

std::set<std::string> people_to_hold_out(const std::vector<Entry>& entries, const Recipe& recipe) {
  std::map<std::string, int> samples;
  for (const Entry& entry : entries) {
    samples[entry.subject] += entry.attack.empty() ? 1 : 0;
  }
  std::vector<std::string> people;
  for (const auto& [person, count] : samples) {
    if (count > 1) people.push_back(person);
  }
  Random(recipe.seed).shuffle(people);
  const auto share =
      static_cast<std::size_t>(recipe.validation_share * static_cast<double>(people.size()));
  people.resize(std::min(std::max(share, fewest_calibration_people), people.size() / 2));
  return {std::from_range, people};
}

std::string name_of(const Dataset& dataset) {
  const fs::path path = fs::weakly_canonical(fs::absolute(dataset.path));
  return (path.filename() == "manifest.csv" ? path.parent_path() : path).filename();
}

}  // namespace

std::vector<Entry> SplitSet::validation() const {
  std::vector<Entry> chosen;
  for (const auto& [entry, held] : std::views::zip(entries, held_out)) {
    if (held) chosen.push_back(entry);
  }
  return chosen;
}

std::string SplitSet::identity() const {
  std::string text;
  for (const Entry& entry : entries) {
    text += std::format(
        "{} {} {} {}\n", entry.file.lexically_normal().string(), fs::file_size(entry.file),
        fs::last_write_time(entry.file).time_since_epoch().count(), entry.dpi.value_or(0));
  }
  return text;
}

std::vector<SplitSet> load_and_split(const std::vector<Dataset>& datasets, const Recipe& recipe) {
  std::vector<SplitSet> sets;
  for (const Dataset& dataset : datasets) {
    for (auto& entries :
         by_trait(load_dataset(dataset, {.split_if_any = "train"})) | std::views::values) {
      const std::set<std::string> held = people_to_hold_out(entries, recipe);
      SplitSet& set = sets.emplace_back(name_of(dataset), std::move(entries));
      for (const Entry& entry : set.entries) {
        set.held_out.push_back(held.contains(entry.subject));
      }
    }
  }
  return sets;
}

}  // namespace ipse::training
