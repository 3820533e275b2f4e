#include "evaluation/protocol.hpp"

#include <algorithm>
#include <map>
#include <ranges>

namespace ipse {
namespace {

/// Two samples of no one may be one person's, so they make no trial.
bool takes_part(const Entry& entry) {
  return !entry.attack.empty() || !entry.is_of_no_one();
}

std::vector<std::string> traits_in(std::span<const Entry> entries,
                                   const Presentation& presentation) {
  const auto trait = [&](std::size_t i) { return entries[i].modality; };
  return {std::from_range, presentation | std::views::transform(trait)};
}

TrialPlan plan(std::span<const Entry> entries, std::string modality,
               const std::vector<Presentation>& presentations, std::size_t references) {
  TrialPlan result{std::move(modality), traits_in(entries, presentations[0])};
  std::map<std::string, std::size_t> place_of_subject;
  for (const Presentation& presentation : presentations) {
    const Entry& entry = entries[presentation[0]];
    if (entry.attack.empty() && references == 0) {
      result.enrolled.push_back({{presentation}, result.probes.size() + 1});
    } else if (entry.attack.empty()) {
      const auto [place, is_new] = place_of_subject.emplace(entry.subject, result.enrolled.size());
      if (is_new) result.enrolled.emplace_back();
      auto& enrolled = result.enrolled[place->second].presentations;
      if (enrolled.size() < references) {
        enrolled.push_back(presentation);
        continue;
      }
    }
    result.probes.push_back(presentation);
  }
  return result;
}

/// Presentations of more than one trait, by their traits' names.
std::map<std::string, std::vector<Presentation>> mixed_presentations(
    std::span<const Entry> entries) {
  std::map<std::array<std::string, 4>, std::map<std::string, std::size_t>> together;
  for (const auto& [index, entry] : std::views::enumerate(entries)) {
    if (!takes_part(entry)) continue;
    together[{entry.subject, entry.attack, entry.session, entry.presentation}].emplace(
        entry.modality, index);
  }
  std::map<std::string, std::vector<Presentation>> mixes;
  for (const auto& by_trait : together | std::views::values) {
    if (by_trait.size() < 2) continue;
    const std::string traits(std::from_range, by_trait | std::views::keys | std::views::join);
    mixes[traits].emplace_back(std::from_range, by_trait | std::views::values);
  }
  for (auto& presentations : mixes | std::views::values) {
    std::ranges::sort(presentations);
  }
  return mixes;
}

/// For each modality, and then for each mix of traits.
std::vector<std::pair<std::string, std::vector<Presentation>>> all_presentations(
    std::span<const Entry> entries) {
  std::map<std::string, std::vector<Presentation>> singles;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (takes_part(entries[i])) singles[entries[i].modality].push_back({i});
  }
  std::vector<std::pair<std::string, std::vector<Presentation>>> all(std::from_range, singles);
  if (singles.size() == 1) return all;
  for (auto& [traits, presentations] : mixed_presentations(entries)) {
    all.emplace_back("fused", std::move(presentations));
  }
  return all;
}

/// A trait with fewer references than another repeats some, which count once. Empty if one has
/// none.
std::vector<Presentation> side_by_side(
    const std::map<std::string, std::vector<std::size_t>>& references_by_trait,
    std::span<const std::string> traits) {
  std::size_t most = 0;
  for (const std::string& trait : traits) {
    if (!references_by_trait.contains(trait)) return {};
    most = std::max(most, references_by_trait.at(trait).size());
  }
  std::vector<Presentation> presentations(most);
  for (const std::string& trait : traits) {
    const std::vector<std::size_t>& references = references_by_trait.at(trait);
    for (std::size_t k = 0; k < most; ++k) {
      presentations[k].push_back(references[k % references.size()]);
    }
  }
  return presentations;
}

}  // namespace

std::vector<TrialPlan> plan_trials(std::span<const Entry> entries, std::size_t references) {
  std::vector<TrialPlan> plans;
  for (const auto& [modality, presentations] : all_presentations(entries)) {
    plans.push_back(plan(entries, modality, presentations, references));
  }
  return plans;
}

std::vector<TrialPlan> plan_closed_set(std::span<const Entry> entries) {
  const auto is_reference = [&](std::size_t i) { return entries[i].split == "train"; };
  std::map<std::string, std::map<std::string, std::vector<std::size_t>>> references;
  for (const std::size_t i :
       std::views::iota(0UZ, entries.size()) | std::views::filter(is_reference)) {
    references[entries[i].subject][entries[i].modality].push_back(i);
  }
  std::vector<TrialPlan> plans;
  for (auto& [modality, presentations] : all_presentations(entries)) {
    std::erase_if(presentations,
                  [&](const Presentation& one) { return std::ranges::any_of(one, is_reference); });
    if (presentations.empty()) continue;
    TrialPlan& added = plans.emplace_back(modality, traits_in(entries, presentations[0]));
    added.probes = std::move(presentations);
    for (const auto& own : references | std::views::values) {
      std::vector<Presentation> enrolled = side_by_side(own, added.traits);
      if (!enrolled.empty()) added.enrolled.push_back({std::move(enrolled)});
    }
  }
  return plans;
}

bool is_trial(std::span<const Entry> entries, const TrialPlan::Enrolled& enrolled,
              const Presentation& probe, std::size_t probe_index, bool cross_session) {
  const Entry& offered = entries[probe[0]];
  if (!offered.attack.empty()) {
    return offered.subject == entries[enrolled.presentations[0][0]].subject;
  }
  if (probe_index < enrolled.first_probe) return false;
  return !cross_session || offered.session.empty() ||
         std::ranges::none_of(enrolled.presentations, [&](const Presentation& reference) {
           return entries[reference[0]].session == offered.session;
         });
}

}  // namespace ipse
