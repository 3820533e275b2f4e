#include "training/torch/exporter.hpp"

#include "inference/network.hpp"
#include "modalities/viewer.hpp"
#include "support/support.hpp"
#include "training/torch/networks.hpp"

namespace ipse::test {
namespace {

using namespace training;

at::Tensor batch_of(std::int64_t count, Shape shape) {
  shape.insert(shape.begin(), count);
  return Weights{}.parameter("input", shape, 1).detach();
}

/// Exports at one shape, and runs both ways at another.
void expect_parity(Weights& weights, const Forward& forward, const at::Tensor& traced,
                   const at::Tensor& other) {
  forward(other);  // Moves the running statistics.
  weights.training = false;
  for (auto& [name, value] : weights.values) {
    const at::Tensor moved = value.detach() + Weights{}.parameter(name, value.sizes().vec(), 0.02);
    value = moved.detach().to(at::kHalf).to(at::kFloat);
  }
  const Network network(bytes_of(serialise_onnx(export_graph(forward, weights.values, traced))));
  const std::vector<Tensor> exported = network.run(from_torch(other));
  const std::vector<at::Tensor> expected = forward(other);
  ASSERT_EQ(exported.size(), expected.size());
  for (std::size_t k = 0; k < expected.size(); ++k) {
    ASSERT_EQ(exported[k].shape, expected[k].sizes().vec());
    EXPECT_LT(((to_torch(exported[k]) - expected[k]).norm() / expected[k].norm()).item<double>(),
              1e-4)
        << k;
  }
}

TEST(Exporter, EachHeadComputesTheSameAtAnotherShape) {
  const Recipe recipe = Recipe::load("trunks");
  for (const auto& [trait, unused] : recipe.traits) {
    SCOPED_TRACE(trait);
    const Head head = Head::of(trait, *trait_entry(trait).viewer);
    Shape other = head.input;
    if (head.sequence) other.back() = 333;
    Weights weights;
    expect_parity(
        weights, [&](const at::Tensor& x) { return run_head(weights, recipe, head, x); },
        batch_of(1, head.input), batch_of(3, other));
  }
}

TEST(Exporter, ThePapersNetworksComputeTheSameAlsoWithExamplesKeptApart) {
  for (const char* name : {"ocnn", "qresnet", "lbp", "mfcc", "p1dwcbinet"}) {
    const Recipe recipe = Recipe::load(name);
    const std::string& trait = recipe.traits.begin()->first;
    const Head head = Head::of(trait, recipe.viewer_of(trait));
    for (const bool apart : {false, true}) {
      SCOPED_TRACE(name);
      Weights weights{.examples_apart = apart};
      expect_parity(
          weights, [&](const at::Tensor& x) { return run_head(weights, recipe, head, x); },
          batch_of(1, head.input), batch_of(3, head.input));
    }
  }
}

TEST(Exporter, TheFinderComputesTheSameAtAnotherShape) {
  Weights weights;
  expect_parity(
      weights, [&](const at::Tensor& x) { return std::vector{run_finder(weights, x)}; },
      batch_of(1, {3, 64, 64}), 128 + 50 * batch_of(2, {3, 96, 160}));
}

TEST(Exporter, AnUnknownOperatorIsNamed) {
  const Forward forward = [](const at::Tensor& x) { return std::vector{at::erfinv(x)}; };
  EXPECT_THAT([&] { return export_graph(forward, {}, at::zeros({2})); },
              fails(ErrorCode::internal, "erfinv"));
}

}  // namespace
}  // namespace ipse::test
