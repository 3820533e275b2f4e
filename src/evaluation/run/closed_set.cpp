#include "evaluation/run/closed_set.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "core/fail.hpp"
#include "ipse/encoder.hpp"

namespace ipse {
namespace {

using OwnSamples = std::vector<Entry*>;  ///< Of one person and trait.

OwnSamples in_split(const OwnSamples& own, std::string_view split) {
  const auto is_in = [&](const Entry* entry) { return entry->split == split; };
  return {std::from_range, own | std::views::filter(is_in)};
}

/// Leaves the split empty for a sample that is not used.
void give_roles(const OwnSamples& own, bool by_split, std::size_t references) {
  OwnSamples train = in_split(own, "train");
  OwnSamples test = in_split(own, "test");
  if (!by_split) {
    const std::size_t first = references > 0 ? references : std::max(own.size() * 4 / 5, 1UZ);
    train.assign_range(own | std::views::take(first));
    test.assign_range(own | std::views::drop(first));
  }
  for (Entry* entry : own) {
    entry->split.clear();
  }
  if (train.empty()) return;
  const std::size_t kept = std::min(train.size(), references > 0 ? references : max_references);
  for (std::size_t k = 0; k < kept; ++k) {
    train[k * train.size() / kept]->split = "train";
  }
  for (Entry* entry : test) {
    entry->split = "test";
  }
}

}  // namespace

ClosedSet close_set(std::vector<Entry> entries, std::size_t references) {
  std::erase_if(entries,
                [](const Entry& entry) { return !entry.attack.empty() || entry.is_of_no_one(); });
  std::map<std::pair<std::string, std::string>, OwnSamples> people;
  for (Entry& entry : entries) {
    people[{entry.subject, entry.modality}].push_back(&entry);
  }
  const bool by_split = std::ranges::any_of(people | std::views::values, [](const OwnSamples& own) {
    return !in_split(own, "train").empty() && !in_split(own, "test").empty();
  });
  for (const OwnSamples& own : people | std::views::values) {
    give_roles(own, by_split, references);
  }
  std::erase_if(entries, [](const Entry& entry) { return entry.split.empty(); });
  if (!std::ranges::contains(entries, "test", &Entry::split)) {
    fail(ErrorCode::invalid_argument, "no one has a sample left to probe with once enrolled");
  }

  const std::size_t most = references > 0 ? references : max_references;
  std::string rule = std::format("up to {} of the first 80% of each person's samples", most);
  if (references > 0) rule = std::format("the first {} of each person's samples", most);
  if (by_split) rule = std::format("up to {} of each person's train samples", most);
  return {std::move(entries), std::format("closed set: {} are enrolled, and {} are probes", rule,
                                          by_split ? "their test samples" : "the later ones")};
}

}  // namespace ipse
