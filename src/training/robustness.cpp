#include "training/robustness.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "core/parallel.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "evaluation/metrics.hpp"
#include "media/image.hpp"
#include "training/augmentation.hpp"
#include "training/sources.hpp"
#include "training/starting.hpp"

namespace ipse::training {
namespace {

constexpr std::size_t pairs_at_once = 50;
constexpr std::size_t batches_of_a_kind = 10;
constexpr std::size_t most_viewed_people = 300;
constexpr std::size_t most_viewed_samples = 4;

/// For each person with two usable samples or more, what the network is given of some.
using Inputs = std::vector<std::vector<Tensor>>;

Inputs inputs_of(const std::vector<std::vector<Entry>>& people, const Viewer& viewer,
                 const Engine& engine, unsigned threads) {
  Inputs inputs(std::min(people.size(), most_viewed_people));
  parallel_for(inputs.size(), threads, [&](std::size_t k) {
    Random random(k);
    for (const Entry& entry : people[k] | std::views::take(most_viewed_samples)) {
      const Trait& trait = engine.trait(entry.modality).offline();
      if (const auto example = example_of(entry.sample(), trait, viewer, nullptr)) {
        inputs[k].push_back(input_of(example->values, nullptr, {viewer, {}, random, random}));
      }
    }
  });
  std::erase_if(inputs, [](const auto& of_person) { return of_person.size() < 2; });
  if (inputs.size() < 2) {
    fail(ErrorCode::invalid_argument, "it takes two people with two usable samples each");
  }
  return inputs;
}

Pairs any_pairs_of(const Inputs& people, bool genuine, Random& random) {
  const auto another = [&](std::size_t than, std::size_t count) {
    return (than + 1 + random.index(count - 1)) % count;
  };
  Shape shape = people[0][0].shape;
  shape.insert(shape.begin(), pairs_at_once);
  const Tensor empty{ElementType::float32, shape, {}};
  Pairs pairs{empty, empty, genuine};
  for (std::size_t k = 0; k < pairs_at_once; ++k) {
    const std::size_t person = random.index(people.size());
    const std::size_t sample = random.index(people[person].size());
    const auto& other = people[genuine ? person : another(person, people.size())];
    pairs.references.bytes.append_range(people[person][sample].bytes);
    pairs.probes.bytes.append_range(other[another(sample, other.size())].bytes);
  }
  return pairs;
}

std::vector<Robustness> attack(Learner& learner, const Head& head, const Inputs& people,
                               const Options& options) {
  const std::vector<std::pair<std::string, Adversarial>> attacks{
      {"none", {}}, {"fgsm", fgsm}, {"pgd", pgd}};
  std::vector<Robustness> all;
  float threshold = 0;
  for (auto [name, settings] : attacks) {
    settings.share = 1;
    Random random(1);
    learner.reseed(1);
    std::vector<float> genuine;
    std::vector<float> impostor;
    for (std::size_t k = 1; k <= batches_of_a_kind; ++k) {
      genuine.append_range(learner.cosines(head, any_pairs_of(people, true, random), settings));
      impostor.append_range(learner.cosines(head, any_pairs_of(people, false, random), settings));
      if (options.progress) options.progress(head.trait + ", " + name, k, batches_of_a_kind);
    }
    if (all.empty()) threshold = quantile(impostor, 0.989);
    const auto passed = std::ranges::count_if(impostor, [&](float x) { return x > threshold; });
    all.push_back({head.trait, name, ErrorCurve(genuine, impostor).equal_error_rate(),
                   static_cast<double>(passed) / static_cast<double>(impostor.size())});
  }
  return all;
}

/// By trait, each person's genuine samples, in a seeded order of people.
std::map<std::string, std::vector<std::vector<Entry>>> people_of(
    const std::vector<Dataset>& datasets) {
  std::map<std::string, std::vector<std::vector<Entry>>> people;
  for (const Dataset& dataset : datasets) {
    std::map<std::pair<std::string, std::string>, std::vector<Entry>> of_set;
    for (const Entry& entry : load_dataset(dataset, {.split_if_any = "test"})) {
      if (entry.attack.empty()) of_set[{entry.modality, entry.subject}].push_back(entry);
    }
    for (auto& [key, entries] : of_set) {
      if (entries.size() > 1) people[key.first].push_back(std::move(entries));
    }
  }
  for (auto& of_trait : people | std::views::values) {
    Random(1).shuffle(of_trait);
  }
  return people;
}

}  // namespace

std::vector<Robustness> measure_robustness(Recipe recipe, const std::vector<Dataset>& datasets,
                                           const Options& options) {
  keep_opencv_on_one_thread();
  const Engine engine(options);
  std::vector<Robustness> all;
  for (const auto& of_trait : people_of(datasets)) {
    const std::string& trait = of_trait.first;
    if (!recipe.traits.contains(trait)) continue;
    Learner learner(recipe, options.threads);
    const Viewer& viewer = recipe.viewer_of(trait);
    start_trait_from(engine.pack(), trait, viewer, 1, learner);
    const Inputs inputs =
        naming(trait, [&] { return inputs_of(of_trait.second, viewer, engine, options.threads); });
    all.append_range(attack(learner, Head::of(trait, viewer), inputs, options));
  }
  if (all.empty()) {
    fail(ErrorCode::invalid_argument, "no one has two samples of any of the recipe's traits: {}",
         join(recipe.traits | std::views::keys));
  }
  return all;
}

}  // namespace ipse::training
