#include "training/batches.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/parallel.hpp"
#include "modalities/trunk_sizes.hpp"
#include "training/augmentation.hpp"

namespace ipse::training {
namespace {

constexpr std::size_t people_from_one_source = 4;  // In a row, so that their device is no clue.

}  // namespace

std::size_t BatchDrawer::Lottery::draw(Random& random) const {
  return std::ranges::upper_bound(ends_, random.uniform(0, total())) - ends_.begin();
}

BatchDrawer::BatchDrawer(const Viewer& viewer, TraitRecipe recipe,
                         const std::vector<Source>& sources, unsigned threads)
    : viewer_(viewer), recipe_(std::move(recipe)), threads_(threads) {
  // Large sets, and people with many samples, count for more, but not in proportion.
  for (const Source& source : sources) {
    Lottery& lottery = of_people_.emplace_back(people_.size(), Lottery()).second;
    for (const Subject& subject : source.training) {
      people_.push_back({&source, &subject});
      samples_ += subject.genuine.size();
      lottery.add(std::pow(subject.genuine.size(), 0.75));
    }
    of_sources_.add(std::sqrt(lottery.total()));
  }
}

Batch BatchDrawer::of_people(Random& random) const {
  return batch_of(pick_people(random), recipe_.samples + recipe_.forgeries);
}

Batch BatchDrawer::of_lone_samples(double chance) const {
  const SecretBytes secret = random_bytes(samples_ * sizeof(std::uint32_t));
  ByteReader draws(secret, ErrorCode::internal);
  std::vector<Pick> picks;
  for (std::size_t person = 0; person < people_.size(); ++person) {
    for (const std::size_t sample : people_[person].subject->genuine) {
      if (draws.read<std::uint32_t>() * 0x1p-32 < chance) {
        picks.push_back({person, secret_seed(), sample});
      }
    }
  }
  return batch_of(picks, 1);
}

std::vector<BatchDrawer::Pick> BatchDrawer::pick_people(Random& random) const {
  std::vector<Pick> picks;
  while (picks.size() < std::min<std::size_t>(recipe_.people, people_.size())) {
    const auto& [first, lottery] = of_people_[of_sources_.draw(random)];
    for (std::size_t k = 0; k < people_from_one_source; ++k) {
      const std::size_t person = first + lottery.draw(random);
      const bool taken = std::ranges::contains(picks, person, &Pick::person);
      if (taken || std::ssize(picks) == recipe_.people) continue;
      picks.push_back({person, random.bits()});
    }
  }
  return picks;
}

std::vector<Example> BatchDrawer::varied_examples(const Pick& pick) const {
  const auto [source, subject] = people_[pick.person];
  Random random(pick.seed);
  // A class must stay one person, so under a softmax each is restyled once and for all.
  const Random person(recipe_.loss.softmax > 0 ? pick.person : random.bits());
  const auto varied = [&](std::size_t index, const Augmentation& amounts) {
    const Variation variation{viewer_, amounts, person, random};
    std::optional<Example> bystander;
    if (viewer_.hears() && !pick.lone_sample && variation.happens(amounts.noise / 4)) {
      const Subject& other = source->training[random.index(source->training.size())];
      bystander = source->examples.read(other.genuine[0]);
    }
    Example example = source->examples.read(index);
    example.values = input_of(example.values, bystander ? &bystander->values : nullptr, variation);
    return example;
  };
  if (pick.lone_sample) return {varied(*pick.lone_sample, recipe_.augment)};

  const auto own = some_of(subject->genuine, recipe_.samples + recipe_.forgeries, random);
  const auto forged = some_of(subject->forgeries, recipe_.forgeries, random);
  std::vector<Example> examples;
  for (const auto [slot, index] : std::views::enumerate(own)) {
    if (slot < recipe_.samples) {
      examples.push_back(varied(index, recipe_.augment));
    } else if (forged.empty() || random.uniform() < recipe_.imitations) {
      examples.push_back(varied(index, imitating(recipe_.augment)));
    } else {
      examples.push_back(varied(forged[slot - recipe_.samples], recipe_.augment));
    }
  }
  return examples;
}

Batch BatchDrawer::batch_of(const std::vector<Pick>& picks, std::size_t each) const {
  const auto rows = static_cast<std::int64_t>(picks.size() * each);
  Shape shape = viewer_.input;
  shape.insert(shape.begin(), rows);
  Batch batch{.inputs = Tensor::zeros<float>(shape),
              .targets = Tensor::zeros<float>({rows, embedding_size}),
              .labels = Shape(rows, no_class),
              .classes = std::ssize(people_)};
  parallel_for(picks.size(), threads_, [&](std::size_t k) {
    for (const auto& [slot, example] : std::views::enumerate(varied_examples(picks[k]))) {
      const std::size_t row = k * each + slot;
      const auto values = example.values.values<float>();
      std::ranges::copy(values, &batch.inputs.values<float>()[row * values.size()]);
      std::ranges::copy(example.target, &batch.targets.values<float>()[row * embedding_size]);
      if (slot < recipe_.samples) batch.labels[row] = static_cast<std::int64_t>(picks[k].person);
    }
  });
  return batch;
}

}  // namespace ipse::training
