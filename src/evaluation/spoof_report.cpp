#include "evaluation/spoof_report.hpp"

#include <algorithm>
#include <format>
#include <ranges>
#include <set>

#include "core/table.hpp"
#include "evaluation/metrics.hpp"
#include "trust/trust.hpp"

namespace ipse {

void SpoofTally::add_samples(const Engine& engine, std::span<const Entry> entries,
                             std::span<const std::optional<Template>> templates) {
  const Trust trust(engine.pack());
  const auto one_file = [](const auto& a, const auto& b) {
    const auto& [first, second] = std::tie(std::get<0>(a), std::get<0>(b));
    return first.from_video && first.key == second.key && first.subject == second.subject;
  };
  for (const auto parts : std::views::zip(entries, templates) | std::views::chunk_by(one_file)) {
    std::vector<Template> usable;
    for (const std::optional<Template>& one : parts | std::views::values) {
      if (one) usable.push_back(*one);
    }
    const Entry& entry = std::get<0>(parts.front());
    samples_.push_back({entry.key, entry.from_video ? std::string(video_source) : entry.modality,
                        entry.attack.empty() ? "genuine" : entry.attack,
                        trust.assess(engine.observed(usable)).spoof_probability});
  }
}

void SpoofTally::add_trial(const std::string& modality, const std::string& attack, bool accepted) {
  auto& [all, passed] = trials_[{modality, attack}];
  ++all;
  passed += accepted ? 1 : 0;
}

void SpoofTally::write_scores(AtomicFile& file) const {
  std::string csv = "path,modality,label,spoof_probability\n";
  for (const auto& [key, modality, label, probability] : samples_) {
    csv += std::format("{},{},{},{}\n", csv_cell(key), modality, csv_cell(label),
                       probability ? std::format("{:.9g}", *probability) : "");
  }
  file.write(bytes_of(csv));
  file.commit();
}

std::vector<std::pair<SpoofTally::Kind, std::optional<double>>> SpoofTally::with_attacks_pooled()
    const {
  std::map<std::string, std::set<std::string_view>> attacks;
  for (const auto& [key, modality, label, probability] : samples_) {
    if (label.starts_with("attack")) attacks[modality].insert(label);
  }
  std::vector<std::pair<Kind, std::optional<double>>> all;
  for (const auto& [key, modality, label, probability] : samples_) {
    all.emplace_back(Kind{modality, label}, probability);
    if (label.starts_with("attack") && attacks[modality].size() > 1) {
      all.emplace_back(Kind{modality, "pooled attacks"}, probability);
    }
  }
  return all;
}

std::vector<SpoofFigures> SpoofTally::figures() const {
  std::map<Kind, SpoofFigures> kinds;
  std::map<Kind, std::vector<float>> liveness;
  for (const auto& [kind, probability] : with_attacks_pooled()) {
    SpoofFigures& figures = kinds[kind];
    ++figures.samples;
    figures.assessed += probability ? 1 : 0;
    figures.suspect += probability.value_or(0) >= 0.5 ? 1 : 0;
    if (probability) liveness[kind].push_back(static_cast<float>(-*probability));
  }
  for (const auto& [kind, counts] : trials_) {
    kinds[kind].accepted = static_cast<double>(counts.second) / static_cast<double>(counts.first);
  }
  for (auto& [kind, figures] : kinds) {
    std::tie(figures.modality, figures.label) = kind;
    const Kind genuine{kind.first, "genuine"};
    if (figures.assessed > 0) {
      const double caught =
          static_cast<double>(figures.suspect) / static_cast<double>(figures.assessed);
      (kind == genuine ? figures.bpcer : figures.apcer) = kind == genuine ? caught : 1 - caught;
    }
    if (kind == genuine || !liveness.contains(kind) || !liveness.contains(genuine)) continue;
    figures.eer = ErrorCurve(liveness[genuine], liveness[kind]).equal_error_rate();
  }
  return {std::from_range, kinds | std::views::values};
}

}  // namespace ipse
