#include "evaluation/run/scorer.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

#include "core/digest.hpp"
#include "core/fail.hpp"
#include "core/files.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"

namespace ipse {
namespace {

constexpr Verdict failure_to_acquire{.outcome = Outcome::retry,
                                     .fused = {{std::numeric_limits<double>::quiet_NaN()}}};

// Small runs are still cut finely enough to share out.
constexpr std::size_t fewest_parts = 256;
constexpr std::size_t trials_a_part = 32768;

// A prepared probe is up to ten times its template. Past this many bytes of templates none is kept,
// and each is prepared anew for a few enrolments at a time.
constexpr std::size_t most_kept_prepared = 96 * megabyte;
constexpr std::size_t rows_at_once = 8;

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
  std::vector<Part> parts;
  for (std::size_t plan = 0; plan < plans.size(); ++plan) {
    const std::size_t whole_rows =
        plans[plan].is_list ? 0 : rows_at_once * plans[plan].probes.size();
    const std::size_t enough =
        std::clamp(all / fewest_parts, 1UZ, std::max(trials_a_part, whole_rows));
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
      options_(options) {
  for (const TrialPlan& plan : experiment.plans) {
    // A trait's own figures are of people who enrolled nothing else, whatever the policy.
    demands_.emplace_back(plan.traits.size() > 1 ? options.policy : Policy{}, plan.traits);
    if (demands_.back().ways() == 0) {
      fail(ErrorCode::invalid_argument, "{} cannot meet the policy", join(plan.traits, " and "));
    }
  }
  std::size_t bytes = 0;
  for (const std::optional<Template>& one : templates) {
    bytes += one ? one->bytes.size() : 0;
  }
  if (protocol.merge > 0 || bytes > most_kept_prepared) return;
  PreparedProbes all(templates.size());
  parallel_for(all.size(), options.threads, [&](std::size_t i) { all[i] = prepare(i); });
  kept_ = std::move(all);
}

ScoredPart Scorer::score(const Part& part) const {
  ScoredPart scored;
  scored.rows.resize(part.count);
  for (std::size_t row = 0; row < part.count; row += rows_at_once) {
    const Part some{part.plan, part.first + row, std::min(rows_at_once, part.count - row)};
    score_rows(some, std::span(scored.rows).subspan(row), scored.fusers);
  }
  return scored;
}

void Scorer::score_rows(const Part& some, std::span<std::vector<ScoredTrial>> rows,
                        std::set<std::string, std::less<>>& fusers) const {
  const TrialPlan& plan = experiment_.plans[some.plan];
  const auto enrolled = std::span(plan.enrolled).subspan(some.first, some.count);
  const std::vector references(
      std::from_range,
      enrolled | std::views::transform([&](const auto& one) { return enrol(one); }));
  std::vector<Evidence> evidence;
  PreparedProbes prepared;
  std::optional<std::size_t> prepared_probe;
  const auto attempt = [&](std::size_t row, std::size_t probe) {
    const Presentation& offered = plan.probes[probe];
    if (std::exchange(prepared_probe, probe) != probe) {
      prepared.assign_range(offered | std::views::transform([&](std::size_t entry) {
                              return prepare(experiment_.sample_of(entry));
                            }));
    }
    const Verdict verdict =
        judge(references[row], offered, prepared, demands_[some.plan], evidence);
    const auto& [llr, fmr, fuser] = verdict.fused;
    rows[row].push_back({fmr, static_cast<float>(llr.value), static_cast<std::uint32_t>(probe),
                         std::to_underlying(verdict.outcome)});
    if (!fuser.empty() && !fusers.contains(fuser)) fusers.emplace(fuser);
  };
  for (std::size_t row = 0; row < some.count; ++row) {
    for (const std::uint32_t probe : enrolled[row].listed) {
      attempt(row, probe);
    }
  }
  for (std::size_t probe = 0; probe < plan.probes.size() && !plan.is_list; ++probe) {
    for (std::size_t row = 0; row < some.count; ++row) {
      if (is_trial(experiment_.entries(), enrolled[row], plan.probes[probe], probe,
                   protocol_.cross_session)) {
        attempt(row, probe);
      }
    }
  }
}

std::shared_ptr<const Probes> Scorer::prepare(std::size_t sample) const {
  if (!kept_.empty()) return kept_[sample];
  const std::optional<Template>& one = templates_[sample];
  return one ? std::make_shared<const Probes>(engine_.probes({&*one, 1})) : nullptr;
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
                      const PreparedProbes& prepared, const Demands& demands,
                      std::vector<Evidence>& evidence) const {
  evidence.clear();
  for (const auto& [enrolled, entry, probes] : std::views::zip(references, probe, prepared)) {
    const bool wanted =
        probe.size() == 1 ||
        std::ranges::contains(demands.traits(), experiment_.entries()[entry].modality);
    if (wanted && probes) evidence.push_back(enrolled.compare(*probes));
  }
  if (evidence.size() < probe.size() && !demands.met_by(traits_of(evidence))) {
    return failure_to_acquire;
  }
  return judge_.judge(evidence, demands, {options_.fmr.value(), protocol_.risk});
}

}  // namespace ipse
