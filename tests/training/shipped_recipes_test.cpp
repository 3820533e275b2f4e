// Each shipped network takes a few steps, under each kind of hardening, and is exported.

#include <numeric>
#include <ranges>

#include "inference/network.hpp"
#include "modalities/trunk_sizes.hpp"
#include "modalities/viewer.hpp"
#include "support/generated_set.hpp"
#include "support/support.hpp"
#include "tools/command_line.hpp"
#include "training/learner.hpp"

namespace ipse::test {
namespace {

constexpr int made_up_people = 4;

/// Each person is a pattern of noise, and each sample of theirs adds more.
Tensor made_up_inputs(Shape shape, int each, std::uint64_t seed, float sample_noise = 0.5F) {
  const std::size_t size = element_count(shape);
  shape.insert(shape.begin(), std::int64_t{made_up_people} * each);
  Tensor inputs = Tensor::zeros<float>(shape);
  Random of_samples(seed);
  for (const auto [row, values] :
       inputs.values<float>() | std::views::chunk(size) | std::views::enumerate) {
    Random of_person(100 + row / each);
    for (float& value : values) {
      value = static_cast<float>(of_person.normal() + sample_noise * of_samples.normal());
    }
  }
  return inputs;
}

class ShippedRecipe : public testing::TestWithParam<const char*> {
 protected:
  static training::Recipe small_recipe() {
    training::Recipe recipe = training::Recipe::load(GetParam());
    recipe.dp_sgd.batch = made_up_people;
    recipe.adversarial.steps = std::min(recipe.adversarial.steps, 2);
    for (training::TraitRecipe& own : recipe.traits | std::views::values) {
      own.people = made_up_people;
      own.samples = 2;
      own.forgeries = std::min(own.forgeries, 1);
    }
    return recipe;
  }

  static training::Batch batch_for(const training::Head& head, const training::TraitRecipe& own) {
    const int each = own.samples + own.forgeries;
    training::Batch batch{made_up_inputs(head.input, each, 1),
                          made_up_inputs({embedding_size}, each, 1, 0),
                          {},
                          made_up_people};
    for (int row = 0; row < made_up_people * each; ++row) {
      batch.labels.push_back(row % each < own.samples ? row / each : training::no_class);
    }
    return batch;
  }

  static void expect_export_agrees(training::Learner& learner, const training::Head& head) {
    const training::Pairs pairs{made_up_inputs(head.input, 1, 2), made_up_inputs(head.input, 1, 3)};
    const Network network(bytes_of(learner.export_head(head)));
    const Tensor references = network.run(pairs.references).at(0);
    const Tensor probes = network.run(pairs.probes).at(0);
    for (const auto [row, expected] : std::views::enumerate(learner.cosines(head, pairs, {}))) {
      const auto a = references.values<float>().subspan(row * embedding_size, embedding_size);
      const auto b = probes.values<float>().subspan(row * embedding_size, embedding_size);
      const auto dot = [](auto x, auto y) {
        return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
      };
      EXPECT_NEAR(dot(a, b) / std::sqrt(dot(a, a) * dot(b, b)), expected, 0.03);
    }
  }
};

TEST_P(ShippedRecipe, TakesAFewStepsAndItsExportComputesTheSame) {
  const training::Recipe recipe = small_recipe();
  training::Learner learner(recipe, 1);
  for (const auto& [trait, own] : recipe.traits) {
    SCOPED_TRACE(trait);
    const auto head = training::Head::of(trait, recipe.viewer_of(trait));
    const std::string untrained = learner.export_head(head);
    const training::Batch batch = batch_for(head, own);
    std::vector<double> losses;
    for (int step = 0; step < 4; ++step) {
      learner.reseed(1);
      losses.push_back(learner.learn(head, batch));
      learner.step(0.002);
    }
    // Under DP-SGD the loss is a secret.
    EXPECT_TRUE(recipe.dp_sgd.on || losses.back() < losses.front());
    EXPECT_FALSE(learner.export_head(head) == untrained);
    expect_export_agrees(learner, head);
  }
}

INSTANTIATE_TEST_SUITE_P(Each, ShippedRecipe,
                         testing::Values("ocnn", "resnet", "qresnet", "lbp", "mfcc", "p1dwcbinet",
                                         "shared-layers", "sbdp", "qbiofusionnet", "amfft"),
                         [](const auto& test) {
                           std::string name = test.param;
                           std::erase(name, '-');
                           return name;
                         });

class TrainingCommand : public CommandLine {};

TEST_F(TrainingCommand, APapersSystemTrainsStageByStageAndVerifiesThroughItsPack) {
  const fs::path people = write_people(folder_.path() / "set", {"fingerprint", "iris"}, 50, 4);
  const Ran ran = sh(std::format(R"(set -e
    echo '{{"base": "sbdp", "epochs": 1, "steps_per_epoch": 10, "validation_share": 0.5,
           "traits": {{"fingerprint": {{"generated": 0}}, "iris": {{"generated": 0}}}},
           "then": [{{"base": "wgan", "epochs": 1, "steps_per_epoch": 5}}, {{"base": "trust"}},
                    {{"base": "fusion", "fusers": ["projection"], "epochs": 1,
                      "steps_per_epoch": 5}}]}}' > quick.json
    ipse train quick.json '{0}' -o ours --threads 1
    rm -r ours/[0-9]-*
    ipse evaluate '{0}' --closed-set --pack ours --threads 1)",
                                 people.string()));
  ASSERT_EQ(ran.status, 0) << ran.err;
  EXPECT_THAT(ran.out, testing::HasSubstr("trust is left out: the data has no attacks"));
  EXPECT_THAT(ran.out, testing::HasSubstr("fused by projection"));
  EXPECT_THAT(ran.out, testing::HasSubstr("macro F1"));
}

TEST_F(TrainingCommand, AHardenedFineTuneStatesItsEpsilonAndCanBeAttacked) {
  const fs::path people = write_people(folder_.path() / "set", {"iris"}, 20, 4);
  const Ran trained = sh(std::format(R"(
    echo '{{"base": "fine-tune", "epochs": 1, "steps_per_epoch": 2, "dp_sgd": {{"batch": 8}}}}' > r
    ipse train ./r '{}' --adversarial fgsm --dp-sgd -o ours --threads 1 --json)",
                                     people.string()));
  ASSERT_EQ(trained.status, 0) << trained.err;
  EXPECT_GT(nlohmann::json::parse(trained.out)["privacy"]["iris"]["epsilon"], 0.1);
  EXPECT_THAT(read_text(folder_.path() / "ours/card.md"),
              testing::HasSubstr("differentially private"));

  const nlohmann::json figures =
      answer(std::format("ipse perturb ours/recipe.json '{0}' --pack ours "
                         "--threads 1 --json",
                         people.string()))["figures"];
  EXPECT_EQ(figures.at(2)["attack"], "pgd");
  EXPECT_GT(figures.at(2)["eer"], figures.at(0)["eer"]);
}

}  // namespace
}  // namespace ipse::test
