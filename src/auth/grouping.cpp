#include "auth/grouping.hpp"

#include <algorithm>
#include <ranges>

#include "fusion/calibration.hpp"

namespace ipse {
namespace {

// The chance that any two fingers or eyes of an enrolment are taken for one.
constexpr double merged_instance_rate = 0.01;

}  // namespace

std::vector<int> link_templates(const TunedEncoder& tuned, std::span<const Template> templates,
                                double fmr, std::size_t joined) {
  std::vector<int> groups(templates.size());
  std::fill_n(groups.begin(), joined, 1);
  if (joined == templates.size()) return groups;

  Probes prepared;
  for (const Template& one : templates) {
    prepared.push_back(tuned.encoder->prepare({&one, 1}));
  }
  const Calibration& calibration = tuned.calibrations[0];
  const auto matches = [&](std::size_t a, std::size_t b) {
    const Comparison comparison = tuned.encoder->compare(*prepared[a], *prepared[b]);
    return claimed_fmr(calibration, calibrated_llr(calibration, comparison),
                       comparison.quality()) <= fmr;
  };

  std::vector<std::size_t> reached(std::from_range, std::views::iota(0UZ, joined));
  for (std::size_t next = 0; reached.size() < templates.size(); ++next) {
    if (next == reached.size()) {
      reached.push_back(std::ranges::find(groups, 0) - groups.begin());
      groups[reached.back()] = std::ranges::max(groups) + 1;
    }
    for (std::size_t other = 0; other < templates.size(); ++other) {
      if (groups[other] != 0 || !matches(reached[next], other)) continue;
      groups[other] = groups[reached[next]];
      reached.push_back(other);
    }
  }
  return groups;
}

void number_instances(const TunedEncoder& tuned, std::span<Template> templates) {
  if (trait_entry(tuned.trait).info.most_instances == 1) return;
  const std::size_t pairs = std::max(templates.size() * (templates.size() - 1) / 2, 1UZ);
  const std::vector<int> groups =
      link_templates(tuned, templates, merged_instance_rate / static_cast<double>(pairs));
  for (auto&& [one, group] : std::views::zip(templates, groups)) {
    one.instance = static_cast<std::uint8_t>(group);
  }
}

std::size_t count_instances(std::span<const Template> templates) {
  return std::max<std::size_t>(
      std::ranges::max(templates | std::views::transform(&Template::instance)), 1);
}

}  // namespace ipse
