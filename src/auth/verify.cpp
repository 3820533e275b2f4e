#include "auth/services.hpp"
#include "auth/throttle.hpp"

#include <algorithm>
#include <format>

namespace ipse {

Decision verify(Services& services, const PersonId& id, std::span<const Sample> samples,
                Explanation* explanation) {
  check_samples(samples, most_probes);
  const Record record = services.vault.read(id.str());

  Throttle throttle(services.vault.store(), id.str());
  if (auto throttled = throttle.peek()) return *throttled;
  if (auto missing = missing_traits(record, samples); !missing.empty()) {
    return {.outcome = Outcome::retry, .reasons = std::move(missing)};
  }

  // A door may send every trait that it can capture, whoever stands at it.
  std::vector<Sample> wanted;
  std::vector<Reason> unused;
  for (const Sample& sample : samples) {
    if (record.contains(sample.trait())) {
      wanted.push_back(sample);
    } else if (!std::ranges::contains(unused, sample.trait(), &Reason::trait)) {
      unused.push_back({"trait_not_enrolled", sample.trait(),
                        std::format("{} is not enrolled, and was not looked at", sample.trait())});
    }
  }
  const EncodedSamples probes =
      encode_samples(services, wanted, record, services.options.allow_records);
  if (!probes.refusals.empty()) return {.outcome = Outcome::retry, .reasons = probes.refusals};

  const std::scoped_lock lock(services.attempt_mutex);
  if (auto throttled = throttle.reserve()) return *throttled;
  std::vector<Evidence> evidence;
  for (const auto& [trait, references] : record) {
    evidence.push_back(services.engine.references(references)
                           .compare(services.engine.probes(probes.templates.at(trait))));
  }
  Decision decision = services.policy.decide(evidence, services.options.fmr.value(), explanation);
  if (decision.accepted()) throttle.clear();
  decision.reasons.append_range(unused);
  return decision;
}

}  // namespace ipse
