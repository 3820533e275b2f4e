#include <cmath>

#include "modalities/trunk_sizes.hpp"
#include "modalities/viewer.hpp"
#include "support/support.hpp"
#include "training/accountant.hpp"
#include "training/torch/networks.hpp"
#include "training/torch/perturbation.hpp"
#include "training/torch/private_gradient.hpp"

namespace ipse::test {
namespace {

using namespace training;

at::Tensor normal_noise(const std::string& name, const Shape& shape) {
  return Weights{}.parameter(name, shape, 1).detach();
}

// The table of TensorFlow Privacy's MNIST tutorial: 60,000 examples, 256 a step, and δ = 1e-5.
TEST(Accountant, AgreesWithAPublishedTable) {
  const auto epsilon = [](double noise, int epochs) {
    return epsilon_spent(256.0 / 60'000, noise, epochs * 60'000 / 256, 1e-5);
  };
  EXPECT_NEAR(epsilon(1.3, 15), 1.19, 0.01);
  EXPECT_NEAR(epsilon(1.1, 60), 3.01, 0.01);
  EXPECT_NEAR(epsilon(0.7, 45), 7.10, 0.02);
}

TEST(Accountant, WithEveryExampleTakenItIsTheGaussianMechanisms) {
  for (const double noise : {0.5, 2.0, 20.0}) {
    const double rho = 10 / (2 * noise * noise);
    const double closed_form = rho + 2 * std::sqrt(rho * std::log(1e5));
    EXPECT_NEAR(epsilon_spent(1, noise, 10, 1e-5) / closed_form, 1, 0.002) << noise;
  }
}

TEST(Accountant, MoreExposureNeverCostsLess) {
  Random random(1);
  for (int round = 0; round < 5; ++round) {
    const double rate = random.uniform(0.001, 0.5);
    const double noise = random.uniform(0.7, 4);
    const double spent = epsilon_spent(rate, noise, 100, 1e-5);
    EXPECT_GT(epsilon_spent(2 * rate, noise, 100, 1e-5), spent);
    EXPECT_GT(epsilon_spent(rate, noise * 0.9, 100, 1e-5), spent);
    EXPECT_GT(epsilon_spent(rate, noise, 101, 1e-5), spent);
  }
}

class PrivateGradients : public testing::Test {
 protected:
  /// Of examples whose own gradients are these rows.
  at::Tensor gradient_for(const at::Tensor& rows, const DpSgd& settings) {
    weight_.mutable_grad().reset();
    add_private_gradient(weights_.values, settings, weight_.sum(), rows.size(0),
                         [&](std::int64_t k) { return weight_.dot(rows[k]); });
    return weight_.grad();
  }

  Weights weights_;
  at::Tensor weight_ = weights_.parameter("ours", {20'000}, 1);
};

TEST_F(PrivateGradients, EachExampleIsClippedByItself) {
  const at::Tensor rows = at::zeros({3, 20'000});
  rows[0][0] = 300;
  rows[1][1] = 0.5;
  rows[2][2] = std::nan("");
  const at::Tensor mean = gradient_for(rows, {.noise = 0, .clip = 2, .batch = 10});
  EXPECT_TRUE(at::allclose(mean.slice(0, 0, 3), at::tensor({0.2F, 0.05F, 0.0F})));
}

TEST_F(PrivateGradients, EvenAnEmptyBatchGetsFreshNoiseOfTheStatedSize) {
  const DpSgd settings{.noise = 3, .clip = 2, .batch = 4};
  at::manual_seed(1);
  const at::Tensor first = gradient_for(at::zeros({0, 20'000}), settings);
  EXPECT_NEAR(first.std().item<double>(), 1.5, 0.06);
  EXPECT_NEAR(first.mean().item<double>(), 0, 0.08);
  at::manual_seed(1);
  EXPECT_FALSE(at::equal(gradient_for(at::zeros({0, 20'000}), settings), first));
}

TEST_F(PrivateGradients, AnotherTraitsGradientIsKeptAsItWas) {
  const at::Tensor theirs = weights_.parameter("theirs", {3}, 1);
  theirs.sum().backward();
  std::ignore = gradient_for(at::ones({2, 20'000}), {});
  EXPECT_TRUE(at::equal(theirs.grad(), at::ones({3})));
}

TEST(ExamplesApart, NoneReachesAnotherFromNoiseOrFromBatchStatistics) {
  const Recipe recipe = Recipe::load("trunks");
  const Head head = Head::of("iris", recipe.viewer_of("iris"));
  const at::Tensor inputs = normal_noise("eyes", {3, 2, head.input[1], head.input[2]});
  for (const bool pretrained : {false, true}) {
    Weights weights;
    if (pretrained) run_head(weights, recipe, head, inputs);
    weights.examples_apart = true;
    const at::Tensor alone = run_head(weights, recipe, head, inputs.slice(0, 0, 1))[0];
    const at::Tensor in_company = run_head(weights, recipe, head, inputs)[0];
    EXPECT_TRUE(at::allclose(alone[0], in_company[0], 1e-3, 1e-4)) << pretrained;
    EXPECT_TRUE(at::equal(run_head(weights, recipe, head, inputs.slice(0, 0, 1))[0], alone));
  }
}

TEST(Perturbation, ReachesTheWorstCornerOfItsBoxAndTouchesNoWeight) {
  const at::Tensor inputs = normal_noise("inputs", {4, 50});
  const at::Tensor slope = Weights{}.parameter("slope", {50}, 1);
  const at::Tensor least = inputs.amin(1, true);
  const at::Tensor most = inputs.amax(1, true);
  for (Adversarial attack : {fgsm, pgd}) {
    attack.share = 1;
    const at::Tensor moved =
        perturbed(inputs, attack, [&](const at::Tensor& x) { return x.mv(slope).sum(); });
    const at::Tensor corner = inputs + attack.budget * (most - least) * slope.detach().sign();
    EXPECT_TRUE(at::allclose(moved, at::clamp(corner, least, most), 1e-4, 1e-5)) << attack.steps;
    EXPECT_FALSE(slope.grad().defined());
  }
}

TEST(Perturbation, LeavesItsShareOfExamplesAlone) {
  at::manual_seed(1);
  const at::Tensor inputs = normal_noise("inputs", {400, 5});
  const at::Tensor moved =
      perturbed(inputs, {.steps = 3, .share = 0.25}, [](const at::Tensor& x) { return x.sum(); });
  EXPECT_NEAR((moved != inputs).any(1).sum().item<double>(), 100, 30);
}

}  // namespace
}  // namespace ipse::test
