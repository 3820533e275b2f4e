#include "evaluation/run/scorer.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

#include "core/digest.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace ipse {
namespace {

constexpr Verdict failure_to_acquire{.outcome = Outcome::retry,
                                     .fused = {{std::numeric_limits<double>::quiet_NaN()}}};

// Small runs are still cut finely enough to share out.
constexpr std::size_t fewest_parts = 256;
constexpr std::size_t trials_a_part = 32768;

std::size_t most_trials(const TrialPlan& plan, const TrialPlan::Enrolled& enrolled) {
  return plan.is_list ? enrolled.listed.size() : plan.probes.size() - enrolled.first_probe;
}

}  // namespace

std::vector<Part> cut_into_parts(std::span<const TrialPlan> plans) {
  std::size_t all = 0;
  for (const TrialPlan& plan : plans) {
    for (const TrialPlan::Enrolled& enrolled : plan.enrolled) {
      all += most_trials(plan, enrolled);
    }
  }
  const std::size_t enough = std::clamp(all / fewest_parts, 1UZ, trials_a_part);
  std::vector<Part> parts;
  for (std::size_t plan = 0; plan < plans.size(); ++plan) {
    std::size_t trials = enough;
    for (std::size_t row = 0; row < plans[plan].enrolled.size(); ++row) {
      if (trials >= enough) {
        parts.push_back({plan, row, 0});
        trials = 0;
      }
      ++parts.back().count;
      trials += most_trials(plans[plan], plans[plan].enrolled[row]);
    }
  }
  return parts;
}

SecretBytes ScoredPart::to_bytes() const {
  static_assert(sizeof(ScoredTrial) == 16, "it has no padding");
  ByteWriter writer;
  writer.write<std::uint32_t>(fusers.size());
  for (const std::string& fuser : fusers) {
    writer.text(fuser);
  }
  for (const std::vector<ScoredTrial>& row : rows) {
    writer.field(bytes_of(row));
  }
  return writer.bytes();
}

ScoredPart ScoredPart::from_bytes(ByteView bytes) {
  ScoredPart part;
  ByteReader reader(bytes, ErrorCode::tampered);
  for (auto left = reader.read<std::uint32_t>(); left > 0; --left) {
    part.fusers.insert(reader.text());
  }
  while (reader.remaining() > 0) {
    const ByteView field = reader.field();
    auto& row = part.rows.emplace_back(field.size() / sizeof(ScoredTrial));
    if (!row.empty()) std::memcpy(row.data(), field.data(), bytes_of(row).size());
  }
  return part;
}

Scorer::Scorer(const Engine& engine, const Judge& judge, const Experiment& experiment,
               std::span<const std::optional<Template>> templates, const Protocol& protocol,
               const Options& options)
    : engine_(engine),
      judge_(judge),
      experiment_(experiment),
      templates_(templates),
      protocol_(protocol),
      options_(options),
      probes_(templates.size()) {
  for (const TrialPlan& plan : experiment.plans) {
    // A trait's own figures are of people who enrolled nothing else, whatever the policy.
    demands_.emplace_back(plan.traits.size() > 1 ? options.policy : Policy{}, plan.traits);
    if (demands_.back().ways() == 0) {
      fail(ErrorCode::invalid_argument, "{} cannot meet the policy", join(plan.traits, " and "));
    }
  }
  if (protocol.merge > 0) return;
  parallel_for(templates.size(), options.threads, [&](std::size_t i) {
    if (const auto& one = templates[i]) probes_[i] = engine.probes({&*one, 1});
  });
}

ScoredPart Scorer::score(const Part& part) const {
  const TrialPlan& plan = experiment_.plans[part.plan];
  ScoredPart scored;
  std::vector<Evidence> evidence;
  for (const auto& enrolled : std::span(plan.enrolled).subspan(part.first, part.count)) {
    const std::vector<References> references = enrol(enrolled);
    std::vector<ScoredTrial>& row = scored.rows.emplace_back();
    const auto attempt = [&](std::size_t probe) {
      const Verdict verdict = judge(references, plan.probes[probe], demands_[part.plan], evidence);
      const auto& [llr, fmr, fuser] = verdict.fused;
      row.push_back({fmr, static_cast<float>(llr.value), static_cast<std::uint32_t>(probe),
                     std::to_underlying(verdict.outcome)});
      if (!fuser.empty() && !scored.fusers.contains(fuser)) scored.fusers.emplace(fuser);
    };
    std::ranges::for_each(enrolled.listed, attempt);
    for (std::size_t probe = 0; probe < plan.probes.size() && !plan.is_list; ++probe) {
      if (is_trial(experiment_.entries(), enrolled, plan.probes[probe], probe,
                   protocol_.cross_session)) {
        attempt(probe);
      }
    }
  }
  return scored;
}

std::string Scorer::identity() const {
  const Policy& policy = options_.policy;
  ByteWriter writer;
  writer.text(std::format("{} {} {} {} {} {} {} {}", options_.fmr.value(), options_.fuser,
                          protocol_.risk, protocol_.cross_session, policy.at_least,
                          policy.require_liveness, join(policy.require),
                          "/" + join(policy.exclude)));
  for (const Entry& entry : experiment_.entries()) {
    writer.text(entry.subject);
    writer.text(entry.session);
    writer.text(entry.attack);
  }
  writer.field(bytes_of(experiment_.origins));
  const auto write_all = [&](const std::vector<Presentation>& presentations) {
    writer.field(bytes_of(std::vector(std::from_range, presentations | std::views::join)));
  };
  for (const TrialPlan& plan : experiment_.plans) {
    writer.text(join(plan.traits));
    write_all(plan.probes);
    writer.write(plan.enrolled.size());
    for (const TrialPlan::Enrolled& enrolled : plan.enrolled) {
      write_all(enrolled.presentations);
      writer.write(enrolled.first_probe);
      writer.field(bytes_of(enrolled.listed));
    }
  }
  return to_hex(sha256(writer.bytes()));
}

/// From the usable samples. Empty if a trait has none.
std::vector<References> Scorer::enrol(const TrialPlan::Enrolled& enrolled) const {
  std::vector<References> references;
  for (std::size_t trait = 0; trait < enrolled.presentations[0].size(); ++trait) {
    std::vector<Template> usable;
    for (const Presentation& presentation : enrolled.presentations) {
      const auto& one = templates_[experiment_.sample_of(presentation[trait])];
      if (one) usable.push_back(*one);
    }
    if (usable.empty()) return {};
    references.push_back(engine_.references(usable));
  }
  return references;
}

Verdict Scorer::judge(std::span<const References> references, const Presentation& probe,
                      const Demands& demands, std::vector<Evidence>& evidence) const {
  evidence.clear();
  for (const auto& [enrolled, entry] : std::views::zip(references, probe)) {
    const Probes& prepared = probes_[experiment_.sample_of(entry)];
    const bool wanted =
        probe.size() == 1 ||
        std::ranges::contains(demands.traits(), experiment_.entries()[entry].modality);
    if (wanted && !prepared.empty()) evidence.push_back(enrolled.compare(prepared));
  }
  if (evidence.size() < probe.size() && !demands.met_by(traits_of(evidence))) {
    return failure_to_acquire;
  }
  return judge_.judge(evidence, demands, {options_.fmr.value(), protocol_.risk});
}

}  // namespace ipse
