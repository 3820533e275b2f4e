#include "evaluation/run/recorder.hpp"

#include <algorithm>
#include <ranges>

#include "core/table.hpp"
#include "evaluation/score_files.hpp"

namespace ipse {
namespace {

/// A side fails if one of its traits has no usable sample.
std::uint32_t add_side(TrialLog& log, const Experiment& experiment,
                       std::span<const std::optional<Template>> templates,
                       std::span<const Presentation> presentations) {
  const auto is_lacking = [&](std::size_t trait) {
    return std::ranges::none_of(presentations, [&](const Presentation& one) {
      return templates[experiment.sample_of(one[trait])].has_value();
    });
  };
  const Entry& entry = experiment.entries()[presentations[0][0]];
  log.sides.push_back(
      {entry.key, log.people.number(entry.subject), log.attacks.number(entry.attack),
       log.groups.number(entry.group),
       std::ranges::any_of(std::views::iota(0UZ, presentations[0].size()), is_lacking)});
  return log.sides.size() - 1;
}

}  // namespace

Recorder::Recorder(const Experiment& experiment, std::span<const std::optional<Template>> templates,
                   const Protocol& protocol, FalseMatchRate fmr)
    : experiment_(experiment), fmr_(fmr.value()) {
  for (const TrialPlan& plan : experiment.plans) {
    TrialLog& log = logs_[plan.modality];
    log.system = log.modality = plan.modality;
    log.folds = plan.folds;
    const bool pairs = !plan.is_list && protocol.references == 0 && !protocol.closed_set;
    if (!plan.is_list) log.shape = pairs ? TrialLog::Shape::pairs : TrialLog::Shape::gallery;

    Placed& placed = placed_.emplace_back(log.sides.size());
    for (const Presentation& probe : plan.probes) {
      add_side(log, experiment, templates, {&probe, 1});
    }
    std::map<std::vector<Presentation>, std::uint32_t> known;  // A list comes back to a reference.
    for (const TrialPlan::Enrolled& enrolled : plan.enrolled) {
      if (pairs) {
        placed.enrolled.push_back(placed.first_probe + enrolled.first_probe - 1);
        continue;
      }
      const auto [side, is_new] = known.try_emplace(enrolled.presentations);
      if (is_new) side->second = add_side(log, experiment, templates, enrolled.presentations);
      placed.enrolled.push_back(side->second);
    }
  }
  if (protocol.scores.empty()) return;
  for (const Entry& entry : experiment.entries()) {
    cells_.push_back({csv_cell(entry.subject), csv_cell(entry.key), csv_cell(entry.attack)});
  }
}

std::string Recorder::lines(const Part& part, const ScoredPart& scored) const {
  const TrialPlan& plan = experiment_.plans[part.plan];
  std::string csv;
  for (std::size_t row = 0; row < part.count; ++row) {
    const Cells& reference = cells_[plan.enrolled[part.first + row].presentations[0][0]];
    for (const ScoredTrial& trial : scored.rows.at(row)) {
      const Cells& probe = cells_[plan.probes.at(trial.probe)[0]];
      for (const std::string* cell : {&reference.subject, &probe.subject, &reference.key,
                                      &probe.key, &probe.attack, &plan.modality}) {
        csv.append(*cell).push_back(',');
      }
      append_score(csv, trial.score, trial.fmr);
      csv.append(",").append(to_string(static_cast<Outcome>(trial.outcome))).push_back('\n');
    }
  }
  return csv;
}

void Recorder::record(const Part& part, const ScoredPart& scored, SpoofTally& spoof) {
  TrialLog& log = logs_.at(experiment_.plans[part.plan].modality);
  const Placed& placed = placed_[part.plan];
  for (std::size_t row = 0; row < part.count; ++row) {
    const std::uint32_t reference = placed.enrolled[part.first + row];
    for (const ScoredTrial& one : scored.rows.at(row)) {
      Trial trial{.reference = reference,
                  .probe = placed.first_probe + one.probe,
                  .score = one.score,
                  .matched = one.fmr <= fmr_ && !std::isnan(one.score),
                  .accepted = static_cast<Outcome>(one.outcome) == Outcome::accept};
      const TrialLog::Side& probe = log.sides.at(trial.probe);
      if (probe.attack != 0) {
        trial.kind = TrialKind::attack;
        spoof.add_trial(log.modality, log.attacks[probe.attack], trial.accepted);
      } else if (probe.person != log.sides[reference].person) {
        trial.kind = TrialKind::impostor;
      }
      log.add(trial);
    }
  }
}

}  // namespace ipse
