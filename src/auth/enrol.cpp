#include <algorithm>
#include <ranges>

#include "auth/services.hpp"
#include "auth/throttle.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"

namespace ipse {
namespace {

// The chance that another person's sample is taken for one of the set, among the people who are
// hardest to tell apart. Any lower, and honest enrolments by voice are often refused.
constexpr double stray_sample_rate = 0.025;

void check_mode(const PersonId& id, bool enrolled, EnrolMode mode) {
  if (enrolled && mode == EnrolMode::create) {
    fail(ErrorCode::already_enrolled, "{} is already enrolled; use add or replace", id.str());
  }
  if (!enrolled && mode != EnrolMode::create) fail_unknown(id.str());
}

/// The templates that no chain of matches links to the first `trusted`.
std::vector<std::size_t> strays(const Engine& engine, std::span<const Template> templates,
                                std::size_t trusted) {
  std::vector<std::size_t> linked(std::from_range, std::views::iota(0UZ, trusted));
  std::vector<std::size_t> rest(std::from_range, std::views::iota(trusted, templates.size()));
  for (std::size_t next = 0; next < linked.size() && !rest.empty(); ++next) {
    const References reference = engine.references(templates.subspan(linked[next], 1));
    std::erase_if(rest, [&](std::size_t other) {
      const double fmr = reference.compare(engine.probes(templates.subspan(other, 1))).fmr;
      const bool matches = fmr * static_cast<double>(templates.size() - 1) <= stray_sample_rate;
      if (matches) linked.push_back(other);
      return matches;
    });
  }
  return rest;
}

/// Adds the trait's new templates to `kept`, or says why they cannot be one person's.
std::optional<Reason> add_templates(const Engine& engine, const std::string& trait,
                                    std::span<const Template> fresh,
                                    std::span<const Sample> samples, std::vector<Template>& kept) {
  std::vector<std::string> names(kept.size(), "the enrolled samples");
  const std::size_t trusted = std::max(kept.size(), 1UZ);
  auto of_trait = samples | std::views::filter([&](const Sample& s) { return s.trait() == trait; });
  for (const auto& [one, sample] : std::views::zip(fresh, of_trait)) {
    if (std::ranges::contains(kept, one.bytes, &Template::bytes)) continue;
    kept.push_back(one);
    names.push_back(sample.name());
  }
  check_count(trait, kept.size(), max_references);

  const std::vector<std::size_t> apart = strays(engine, kept, trusted);
  if (apart.empty()) return std::nullopt;
  const std::string which = join(apart | std::views::transform([&](auto i) { return names[i]; }));
  return Reason{"different_people", trait,
                std::format("{}: does not seem to be the person of {}", which, names[0])};
}

}  // namespace

Enrolment enrol(Services& services, const PersonId& id, std::span<const Sample> samples,
                EnrolMode mode) {
  Vault& vault = services.vault;
  check_samples(samples, max_references);
  check_mode(id, vault.exists() && vault.store().find(id.str()), mode);

  const EncodedSamples encoded =
      encode_samples(services, samples, mode == EnrolMode::add ? vault.read(id.str()) : Record{});
  Enrolment enrolment{.reasons = encoded.refusals};
  if (!enrolment.reasons.empty()) return enrolment;

  vault.create();
  vault.change(id.str(), [&](Record& record) {
    check_mode(id, !record.empty(), mode);  // Again, now that no one else can write.
    for (const auto& [trait, fresh] : encoded.templates) {
      if (mode == EnrolMode::replace) record.erase(trait);
      if (auto reason = add_templates(services.engine, trait, fresh, samples, record[trait])) {
        enrolment.reasons.push_back(std::move(*reason));
      }
    }
    if (enrolment.reasons.empty()) enrolment.person = describe(id, record, services.engine.pack());
    return enrolment.enrolled();
  });
  return enrolment;
}

}  // namespace ipse
