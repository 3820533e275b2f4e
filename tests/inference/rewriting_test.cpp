#include "inference/rewriting.hpp"

#include "inference/network.hpp"
#include "pack/model_folder.hpp"
#include "support/support.hpp"

namespace ipse::test {
namespace {

using testing::FloatNear;
using testing::Pointwise;

std::vector<float> output_of(const Graph& graph, const Tensor& input) {
  return {std::from_range,
          Network(bytes_of(serialise_onnx(graph))).run(input).at(0).values<float>()};
}

Graph dense_layer_and_batch_norm() {
  Graph graph;
  const auto numbers = [&](const Shape& shape, float centre) {
    return graph.constant(test_pattern(shape, centre, 0.9F));
  };
  const std::string product = graph.node(
      "Gemm", {graph.input("x", ElementType::float32), numbers({8, 64}, 0), numbers({8}, 0)},
      {{"transB", 1}});
  graph.outputs = {graph.node("BatchNormalization", {product, numbers({8}, -1), numbers({8}, 2),
                                                     numbers({8}, 3), numbers({8}, 4)})};
  return graph;
}

TEST(Rewriting, FoldingAndQuantisingKeepWhatAGraphComputes) {
  Graph graph = dense_layer_and_batch_norm();
  const Tensor input = test_pattern({3, 64}, 0, 1);
  const std::vector<float> expected = output_of(graph, input);

  fold_batch_norms(graph);
  EXPECT_EQ(graph.nodes.size(), 1U);
  EXPECT_THAT(output_of(graph, input), Pointwise(FloatNear(1e-4F), expected));

  quantise_dense_layers(graph);
  EXPECT_THAT(graph.nodes[0].op, testing::HasSubstr("Quantize"));
  EXPECT_THAT(output_of(graph, input), Pointwise(FloatNear(0.05F), expected));
}

TEST(Rewriting, WeightsAreDequantisedBlockByBlock) {
  Graph graph;
  const std::string weights =
      graph.node("DequantizeLinear",
                 {graph.constant(Tensor::of<std::int8_t>({2, 3}, {1, 2, 3, 4, 5, 6})),
                  graph.constant(Tensor::of<float>({2, 2}, {1, 10, 100, 1000})),
                  graph.constant(Tensor::of<std::int8_t>({2, 2}, {0, 1, 2, 3}))},
                 {{"block_size", 2}});
  dequantise_weights(graph);
  EXPECT_THAT(graph.constant_named(weights).values<float>(),
              testing::ElementsAre(1, 2, 20, 200, 300, 3000));
}

TEST(Network, AnOutputThatIsNotFiniteIsAnError) {
  Graph graph;
  graph.outputs = {graph.node("Sqrt", {graph.input("x", ElementType::float32)})};
  EXPECT_THAT([&] { output_of(graph, Tensor::scalar(-1.0F)); },
              fails(ErrorCode::model, "not finite"));
}

}  // namespace
}  // namespace ipse::test
