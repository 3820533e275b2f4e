#include "training/head_lesson.hpp"

#include <algorithm>
#include <ranges>

#include "core/parallel.hpp"
#include "evaluation/metrics.hpp"
#include "modalities/trunks.hpp"
#include "training/accountant.hpp"
#include "training/batches.hpp"

namespace ipse::training {
namespace {

constexpr std::size_t most_examined_people = 60;  // Of each source.
constexpr std::size_t most_examined_samples = 6;  // Of each person, and as many forgeries.

class HeadLesson : public Lesson {
 public:
  HeadLesson(const std::string& trait, const Recipe& recipe, std::vector<Source> sources,
             unsigned threads)
      : viewer_(recipe.viewer_of(trait)),
        head_(Head::of(trait, viewer_)),
        dp_sgd_(recipe.dp_sgd),
        steps_(recipe.steps()),
        sources_(std::move(sources)),
        threads_(threads),
        batches_(viewer_, recipe.traits.at(trait), sources_, threads) {
    const auto has_pairs = [](const Source& source) { return source.validation.size() > 1; };
    if (batches_.people() < 2 || std::ranges::none_of(sources_, has_pairs)) {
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

  [[nodiscard]] std::optional<double> epsilon() const override {
    if (!dp_sgd_.on) return std::nullopt;
    return epsilon_spent(chance(), dp_sgd_.noise, steps_, dp_sgd_.delta);
  }

  double teach(Learner& learner, Random& random) const override {
    return learner.learn(
        head_, dp_sgd_.on ? batches_.of_lone_samples(chance()) : batches_.of_people(random));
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
  struct Trials {
    std::vector<float> genuine;
    std::vector<float> impostor;
    std::vector<float> forged;
  };

  /// That DP-SGD takes a sample in a step.
  [[nodiscard]] double chance() const {
    return std::min(1.0, dp_sgd_.batch / static_cast<double>(batches_.samples()));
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
  DpSgd dp_sgd_;
  int steps_;
  std::vector<Source> sources_;
  unsigned threads_;
  BatchDrawer batches_;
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

std::unique_ptr<Lesson> make_head_lesson(const std::string& trait, const Recipe& recipe,
                                         std::vector<Source> sources, unsigned threads) {
  return std::make_unique<HeadLesson>(trait, recipe, std::move(sources), threads);
}

}  // namespace ipse::training
