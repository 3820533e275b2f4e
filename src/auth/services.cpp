#include "auth/services.hpp"

#include <algorithm>
#include <ranges>

#include "auth/grouping.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"

namespace ipse {

void check_samples(std::span<const Sample> samples, std::size_t (*most)(std::string_view)) {
  if (samples.empty()) fail(ErrorCode::invalid_argument, "no samples were given");
  std::map<std::string_view, std::size_t> counts;
  for (const Sample& sample : samples) {
    ++counts[trait_entry(sample.trait()).info.name];
  }
  for (const auto& [trait, count] : counts) {
    check_count(trait, count, most(trait));
  }
}

EncodedSamples encode_samples(const Services& services, std::span<const Sample> samples,
                              const Record& like, bool allow_records) {
  const Engine& engine = services.engine;
  std::vector<Encoding> encodings(samples.size());
  parallel_for(samples.size(), services.options.threads, [&](std::size_t i) {
    const auto named = like.find(samples[i].trait());
    encodings[i] = Engine::encode(samples[i], named != like.end()
                                                  ? engine.encoder(named->second.front().encoder)
                                                  : engine.encoder_for(samples[i].trait()));
  });
  EncodedSamples encoded;
  for (auto&& [sample, encoding] : std::views::zip(samples, encodings)) {
    auto& [result, refusal, findings, from_record] = encoding;
    if (from_record && !allow_records) {
      refusal = {"record_not_allowed", sample.trait(),
                 std::format("{}: a record passes no check; give a picture, or allow records",
                             sample.name())};
    }
    if (result) encoded.templates[result->trait].push_back(std::move(*result));
    if (refusal) encoded.refusals.push_back(std::move(*refusal));
  }
  return encoded;
}

std::vector<Reason> missing_traits(const Record& record, std::span<const Sample> samples) {
  std::vector<Reason> reasons;
  for (const auto& [trait, templates] : record) {
    if (std::ranges::contains(samples, trait, &Sample::trait)) continue;
    reasons.push_back({"missing_trait", trait, std::format("a {} sample is needed too", trait)});
  }
  return reasons;
}

Person describe(const PersonId& id, const Record& record, const Pack& pack) {
  Person person{.id = id};
  for (const auto& [trait, templates] : record) {
    const std::string& encoder = templates.front().encoder;
    const auto preferred = pack.encoder_of_trait.find(trait);
    const bool outdated = preferred != pack.encoder_of_trait.end() && preferred->second != encoder;
    person.traits.push_back(
        {trait, encoder, templates.size(), outdated, count_instances(templates)});
  }
  return person;
}

}  // namespace ipse
