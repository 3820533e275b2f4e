#include "training/head_lesson.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/parallel.hpp"
#include "evaluation/metrics.hpp"
#include "modalities/trunks.hpp"
#include "training/augmentation.hpp"

namespace ipse::training {
namespace {

constexpr std::size_t people_from_one_source = 4;  // In a row, so that their device is no clue.
constexpr std::size_t most_examined_people = 60;   // Of each source.
constexpr std::size_t most_examined_samples = 6;   // Of each person, and as many forgeries.

/// Draws indices in proportion to their weights.
class Lottery {
 public:
  void add(double weight) { ends_.push_back(total() + weight); }
  [[nodiscard]] std::size_t draw(Random& random) const {
    return std::ranges::upper_bound(ends_, random.uniform(0, total())) - ends_.begin();
  }
  [[nodiscard]] double total() const { return ends_.empty() ? 0 : ends_.back(); }

 private:
  std::vector<double> ends_;
};

/// Without repeats, until there are no more.
std::vector<std::size_t> some_of(std::vector<std::size_t> all, int count, Random& random) {
  random.shuffle(all);
  std::vector<std::size_t> some;
  for (std::size_t k = 0; std::cmp_less(k, count) && !all.empty(); ++k) {
    some.push_back(all[k % all.size()]);
  }
  return some;
}

class HeadLesson : public Lesson {
 public:
  HeadLesson(const std::string& trait, const TraitRecipe& recipe, std::vector<Source> sources,
             unsigned threads)
      : viewer_(*trait_entry(trait).viewer),
        head_(Head::of(trait, viewer_)),
        recipe_(recipe),
        sources_(std::move(sources)),
        threads_(threads) {
    // Large sets, and people with many samples, count for more, but not in proportion.
    for (const Source& source : sources_) {
      Lottery& people = people_.emplace_back();
      for (const Subject& person : source.training) {
        people.add(std::pow(person.genuine.size(), 0.75));
      }
      source_lottery_.add(std::sqrt(people.total()));
      people_count_ += source.training.size();
    }
    const auto has_pairs = [](const Source& source) { return source.validation.size() > 1; };
    if (people_count_ < 2 || std::ranges::none_of(sources_, has_pairs)) {
      fail(ErrorCode::invalid_argument, "too few people have usable {} samples", trait);
    }
  }

  [[nodiscard]] std::string job() const override { return head_.trait; }

  [[nodiscard]] std::vector<SourceSummary> sources() const override {
    std::vector<SourceSummary> all;
    for (const auto& [name, examples, training, validation] : sources_) {
      SourceSummary& summary = all.emplace_back(name, training.size(), 0, validation.size());
      for (const Subject& person : training) {
        summary.samples += person.genuine.size() + person.forgeries.size();
      }
      for (std::size_t i = 0; i < examples.size() && !validation.empty(); ++i) {
        summary.unusable += examples.has(i) ? 0 : 1;
      }
    }
    return all;
  }

  double teach(Learner& learner, Random& random) const override {
    const std::vector<Pick> picks = pick_people(random);
    const std::size_t each = recipe_.samples + recipe_.forgeries;
    Shape shape = head_.input;
    shape.insert(shape.begin(), static_cast<std::int64_t>(picks.size() * each));
    Batch batch{Tensor::zeros<float>(shape), Tensor::zeros<float>({shape[0], embedding_size})};
    parallel_for(picks.size(), threads_, [&](std::size_t k) {
      for (const auto& [slot, example] : std::views::enumerate(varied_examples(picks[k]))) {
        const std::size_t row = k * each + slot;
        const auto values = example.values.values<float>();
        std::ranges::copy(values, &batch.inputs.values<float>()[row * values.size()]);
        std::ranges::copy(example.target, &batch.targets.values<float>()[row * embedding_size]);
      }
    });
    return learner.learn(head_, batch);
  }

  [[nodiscard]] std::string to_onnx(Learner& learner) const override {
    return learner.export_head(head_);
  }

  [[nodiscard]] Marks examine(const std::string& onnx) const override {
    const TrunkNetwork network(viewer_, [&] { return Network(bytes_of(onnx)); });
    Trials trials;
    for (const Source& source : sources_) {
      add_trials(source, network, trials);
    }
    if (trials.genuine.empty()) {
      fail(ErrorCode::invalid_argument, "no one held out has two usable {} samples", head_.trait);
    }
    Marks marks{.error = ErrorCurve(trials.genuine, trials.impostor).equal_error_rate()};
    if (!trials.forged.empty()) {
      marks.forgery_error = ErrorCurve(trials.genuine, trials.forged).equal_error_rate();
    }
    return marks;
  }

 private:
  struct Pick {
    const Source* source;
    const Subject* person;
    std::uint64_t seed;
  };
  struct Trials {
    std::vector<float> genuine;
    std::vector<float> impostor;
    std::vector<float> forged;
  };

  [[nodiscard]] std::vector<Pick> pick_people(Random& random) const {
    std::vector<Pick> picks;
    while (picks.size() < std::min<std::size_t>(recipe_.people, people_count_)) {
      const std::size_t s = source_lottery_.draw(random);
      for (std::size_t k = 0; k < people_from_one_source; ++k) {
        const Subject* person = &sources_[s].training[people_[s].draw(random)];
        const bool taken = std::ranges::contains(picks, person, &Pick::person);
        if (taken || std::ssize(picks) == recipe_.people) continue;
        picks.push_back({&sources_[s], person, random.bits()});
      }
    }
    return picks;
  }

  [[nodiscard]] std::vector<Example> varied_examples(const Pick& pick) const {
    Random random(pick.seed);
    const Random person(random.bits());
    const auto varied = [&](std::size_t index, const Augmentation& amounts) {
      Example example = pick.source->examples.read(index);
      const Variation variation{viewer_, amounts, person, random};
      example.values = viewer_.finished(vary(example.values, variation, *pick.source));
      return example;
    };
    const auto& [genuine, forgeries] = *pick.person;
    const auto own = some_of(genuine, recipe_.samples + recipe_.forgeries, random);
    const auto forged = some_of(forgeries, recipe_.forgeries, random);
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

  [[nodiscard]] Tensor vary(const Tensor& values, const Variation& variation,
                            const Source& source) const {
    if (viewer_.kind == Viewer::Kind::picture) return vary_picture(values, variation);
    if (viewer_.kind == Viewer::Kind::trace) return vary_trace(values, variation);
    if (!variation.happens(variation.amounts.noise / 4)) {
      return vary_spectrum(values, nullptr, variation);
    }
    const Subject& other = source.training[variation.sample.index(source.training.size())];
    const Example bystander = source.examples.read(other.genuine[0]);
    return vary_spectrum(values, &bystander.values, variation);
  }

  /// Every pair, within the source.
  void add_trials(const Source& source, const TrunkNetwork& network, Trials& trials) const {
    struct Examined {
      const Subject* person;
      std::size_t index;
      bool forged;
      Series embedding{};
    };
    std::vector<Examined> all;
    Random random(0);
    for (const Subject& person : source.validation | std::views::take(most_examined_people)) {
      for (const bool forged : {false, true}) {
        const auto& indices = forged ? person.forgeries : person.genuine;
        const auto count = static_cast<int>(std::min(indices.size(), most_examined_samples));
        for (const std::size_t index : some_of(indices, count, random)) {
          all.push_back({&person, index, forged});
        }
      }
    }
    parallel_for(all.size(), threads_, [&](std::size_t i) {
      all[i].embedding = network.run(source.examples.read(all[i].index).values).embedding;
    });
    for (const auto& [i, a] : std::views::enumerate(all)) {
      for (const Examined& b : all | std::views::drop(i + 1)) {
        if (a.forged || (b.forged && a.person != b.person)) continue;
        auto& of_person = b.forged ? trials.forged : trials.genuine;
        (a.person == b.person ? of_person : trials.impostor)
            .push_back((a.embedding * b.embedding).sum());
      }
    }
  }

  const Viewer& viewer_;
  Head head_;
  TraitRecipe recipe_;
  std::vector<Source> sources_;
  unsigned threads_;
  Lottery source_lottery_;
  std::vector<Lottery> people_;
  std::size_t people_count_ = 0;
};

}  // namespace

Head Head::of(const std::string& trait, const Viewer& viewer) {
  return {.trait = trait,
          .sequence = viewer.kind != Viewer::Kind::picture,
          .input = viewer.input,
          .stride = viewer.stride,
          .grid = {viewer.grid.height, viewer.grid.width},
          .local_size = viewer.local_size};
}

std::unique_ptr<Lesson> make_head_lesson(const std::string& trait, const TraitRecipe& recipe,
                                         std::vector<Source> sources, unsigned threads) {
  return std::make_unique<HeadLesson>(trait, recipe, std::move(sources), threads);
}

}  // namespace ipse::training
