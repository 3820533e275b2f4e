#include <algorithm>
#include <cmath>

#include "auth/services.hpp"
#include "auth/throttle.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"

namespace ipse {
namespace {

// The LLR by which the nearest person must lead another who would pass too: 100 to 1.
constexpr double least_lead = 4.6;

struct Candidate {
  std::string person;
  std::vector<Evidence> evidence;  ///< For the traits that both they and the caller have.
  std::vector<Reason> missing;
  Verdict verdict;
};

Candidate compare_with(Services& services, const StoredRecord& stored,
                       const std::map<std::string, Probes>& probes_by_encoder,
                       std::span<const Sample> samples) {
  const Record record = services.vault.open(stored);
  Candidate candidate{stored.person, {}, missing_traits(record, samples), {}};
  for (const auto& [trait, references] : record) {
    if (!std::ranges::contains(samples, trait, &Sample::trait)) continue;
    const auto probes = probes_by_encoder.find(references.front().encoder);
    if (probes == probes_by_encoder.end()) {
      fail(ErrorCode::model, "{} was enrolled with {}, which is not the pack's encoder for {}",
           stored.person, references.front().encoder, trait);
    }
    candidate.evidence.push_back(services.engine.references(references).compare(probes->second));
  }
  return candidate;
}

/// Everyone who shares a trait with the samples, those who would pass first, then by LLR.
std::vector<Candidate> search(Services& services, const Record& probes,
                              std::span<const Sample> samples) {
  std::map<std::string, Probes> prepared;
  for (const auto& [trait, templates] : probes) {
    prepared.emplace(templates.front().encoder, services.engine.probes(templates));
  }
  std::vector<Candidate> candidates;
  services.vault.scan([&](std::span<const StoredRecord> page) {
    const std::size_t first = candidates.size();
    candidates.resize(first + page.size());
    parallel_for(page.size(), services.options.threads, [&](std::size_t i) {
      candidates[first + i] = compare_with(services, page[i], prepared, samples);
    });
  });
  std::erase_if(candidates, [](const Candidate& one) { return one.evidence.empty(); });

  // Each person is a chance of a false match, so each gets only a share of the rate.
  const double fmr_each = services.options.fmr.value() / static_cast<double>(candidates.size());
  for (Candidate& one : candidates) {
    one.verdict = services.policy.judge(one.evidence, fmr_each);
  }
  std::ranges::stable_sort(candidates, std::greater{}, [](const Candidate& one) {
    return std::pair(one.verdict.outcome == Outcome::accept, one.verdict.llr.value);
  });
  return candidates;
}

Decision decide(std::span<const Candidate> ranked) {
  const auto passes = [&](std::size_t rank) {
    return rank < ranked.size() && ranked[rank].verdict.outcome == Outcome::accept;
  };
  if (!passes(0)) return {.reasons = {{"no_match", "", "the samples match no one"}}};
  if (!ranked[0].missing.empty()) return {.outcome = Outcome::retry, .reasons = ranked[0].missing};
  if (passes(1) && ranked[0].verdict.llr.value - ranked[1].verdict.llr.value < least_lead) {
    return {.outcome = Outcome::retry,
            .reasons = {{"ambiguous", "", "the samples match more than one person"}}};
  }
  return {.outcome = Outcome::accept};
}

}  // namespace

Identification identify(Services& services, std::span<const Sample> samples,
                        Explanation* explanation) {
  check_samples(samples, most_probes);
  Store& store = services.vault.store();
  Throttle budget = Throttle::of_identification(store);
  if (auto throttled = budget.peek()) return {*throttled};

  const EncodedSamples probes =
      encode_samples(services, samples, {}, services.options.allow_records);
  if (!probes.refusals.empty()) return {{.outcome = Outcome::retry, .reasons = probes.refusals}};

  if (auto throttled = budget.reserve()) return {*throttled};
  const std::vector<Candidate> ranked = search(services, probes.templates, samples);
  if (explanation != nullptr && !ranked.empty()) {
    std::ignore =
        services.policy.decide(ranked[0].evidence, services.options.fmr.value(), explanation);
  }
  const Decision decision = decide(ranked);
  if (!decision.accepted()) return {decision};

  // This must be no way around a person's own wait.
  Throttle person(store, ranked[0].person);
  if (auto throttled = person.peek()) return {*throttled};
  person.clear();
  budget.refund();
  return {decision, ranked[0].person};
}

}  // namespace ipse
