#include "training/sources.hpp"

#include <format>
#include <map>
#include <ranges>

#include "modalities/embedding.hpp"
#include "modalities/trunk_sizes.hpp"
#include "synthetic/people.hpp"

namespace ipse::training {
namespace {

constexpr std::size_t generated_attempts = 4;
// Apart from the people of the demo and the tests.
constexpr std::uint64_t first_generated_person = 1'000'000;

const EmbeddingEncoder& teacher_of(const TunedEncoder& tuned) {
  const auto* teacher = dynamic_cast<const EmbeddingEncoder*>(tuned.encoder.get());
  if (teacher == nullptr) {
    fail(ErrorCode::invalid_argument, "{} gives no embedding to distil", tuned.id);
  }
  return *teacher;
}

}  // namespace

std::vector<std::size_t> some_of(std::vector<std::size_t> all, int count, Random& random) {
  random.shuffle(all);
  std::vector<std::size_t> some;
  for (std::size_t k = 0; std::cmp_less(k, count) && !all.empty(); ++k) {
    some.push_back(all[k % all.size()]);
  }
  return some;
}

std::optional<Example> example_of(const Sample& sample, const Trait& trait, const Viewer& viewer,
                                  const EmbeddingEncoder* teacher) try {
  Findings unused;
  const auto capture = trait.capture(sample, unused);
  if (!capture) return std::nullopt;
  Gated<View> view = viewer.view(**capture);
  if (!view) return std::nullopt;
  Example example{.values = std::move(view->values)};
  if (teacher == nullptr) return example;
  const Gated<Template> taught = teacher->encode(**capture, unused);
  if (!taught) return std::nullopt;
  example.target = teacher->projected(*taught);
  example.target.resize(embedding_size);
  return example;
} catch (const Error& error) {
  if (error.code() != ErrorCode::bad_file) throw;
  return std::nullopt;
}

Source prepare_source(const SplitSet& set, const Viewer& viewer, const Engine& engine, bool distil,
                      const Cache& cache) {
  const TunedEncoder* tuned = distil ? &engine.encoder_for(set.trait()) : nullptr;
  const Trait& trait = distil ? *tuned->source : engine.trait(set.trait()).offline();
  const EmbeddingEncoder* teacher = distil ? &teacher_of(*tuned) : nullptr;
  const auto make = [&](std::size_t i) {
    return std::vector{example_of(set.entries[i].sample(), trait, viewer, teacher)};
  };
  const std::string identity = std::format("{} {} {}\n{}", viewer.views, set.trait(),
                                           distil ? tuned->id : "", set.identity());
  Source source{set.name, {cache, identity, set.entries.size(), make, "preparing " + set.name}};

  std::map<std::pair<bool, std::string>, Subject> people;
  for (const auto& [i, entry] : std::views::enumerate(set.entries)) {
    if (!source.examples.has(i)) continue;
    Subject& person = people[{set.held_out[i], entry.subject}];
    if (entry.attack.empty()) person.genuine.push_back(i);
    if (entry.attack == "forgery") person.forgeries.push_back(i);
  }
  for (auto& [key, person] : people) {
    if (person.genuine.empty()) continue;
    (key.first ? source.validation : source.training).push_back(std::move(person));
  }
  return source;
}

Source generate_source(const std::string& trait, std::size_t people, const Viewer& viewer,
                       const Engine& engine, const Cache& cache) {
  const auto make = [&](std::size_t person) {
    const auto [genuine, forgeries] =
        synthetic::generate_person(trait, first_generated_person + person, generated_attempts);
    std::vector<std::optional<Example>> examples(2 * generated_attempts);
    for (std::size_t i = 0; i < genuine.size() + forgeries.size(); ++i) {
      const Sample& sample = i < genuine.size() ? genuine[i] : forgeries[i - genuine.size()];
      examples[i] = example_of(sample, engine.trait(trait).offline(), viewer, nullptr);
    }
    return examples;
  };
  const std::string identity = std::format("{} {} generated {}", viewer.views, trait, people);
  Source source{"generated", {cache, identity, people, make, "generating " + trait}};
  for (std::size_t first = 0; first < source.examples.size(); first += 2 * generated_attempts) {
    Subject person;
    for (std::size_t i = 0; i < 2 * generated_attempts; ++i) {
      if (!source.examples.has(first + i)) continue;
      (i < generated_attempts ? person.genuine : person.forgeries).push_back(first + i);
    }
    if (!person.genuine.empty()) source.training.push_back(std::move(person));
  }
  return source;
}

}  // namespace ipse::training
