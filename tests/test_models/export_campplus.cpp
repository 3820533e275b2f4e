// Writes CAM++'s PyTorch weights as a plain float ONNX model, layer for layer as its paper has it.
// It stands in for the hub's file where that cannot be had, and is what the product's rebuilt
// 8-bit graph is tested against.

#include <iostream>

#include "core/files.hpp"
#include "inference/graph.hpp"
#include "test_models/state_dict.hpp"

namespace ipse::test_models {
namespace {

using Value = std::string;

class Exporter {
 public:
  explicit Exporter(const fs::path& folder) {
    graph_.constants = read_state_dict(folder);
    graph_.prefix = "export/";
  }

  Graph build() && {
    Value x = front_end(graph_.input("x", ElementType::float32));
    x = convolve(x, "xvector.tdnn.linear", {{"pads", Shape{2, 2}}, {"strides", Shape{2}}});
    x = activate(x, "xvector.tdnn.nonlinear.batchnorm");
    const Value segments = segment_of_each_step(x);
    for (const auto& [block, layers, dilation] : {std::array{1, 12, 1}, {2, 24, 2}, {3, 16, 2}}) {
      for (int layer = 1; layer <= layers; ++layer) {
        const std::string name = std::format("xvector.block{}.tdnnd{}", block, layer);
        x = graph_.node("Concat", {x, dense_layer(x, name, dilation, segments)}, {{"axis", 1}});
      }
      const std::string name = std::format("xvector.transit{}", block);
      x = convolve(activate(x, name + ".nonlinear.batchnorm"), name + ".linear");
    }
    x = convolve(statistics(activate(x, "xvector.out_nonlinear.batchnorm")),
                 "xvector.dense.linear");

    // No ReLU follows, and this batch norm has no weights of its own.
    const std::string last = "xvector.dense.nonlinear.batchnorm";
    graph_.constants[last + ".weight"] = Tensor::of({192}, std::vector<float>(192, 1));
    graph_.constants[last + ".bias"] = Tensor::zeros<float>({192});
    normalise(graph_.node("Flatten", {x}), last);
    graph_.outputs = graph_.nodes.back().outputs = {"embedding"};
    // What sherpa-onnx, the benchmark's peer, looks for.
    graph_.metadata = {{"framework", "3d-speaker"}, {"language", "Chinese-English"},
                       {"output_dim", "192"},       {"sample_rate", "16000"},
                       {"normalize_samples", "1"},  {"feature_normalize_type", "global-mean"}};
    return std::move(graph_);
  }

 private:
  Value front_end(const Value& input) {
    const auto padded = [](std::int64_t stride) -> Attributes {
      return {{"pads", Shape(4, 1)}, {"strides", Shape{stride, 1}}};
    };
    Value x = graph_.node("Transpose", {input}, {{"perm", Shape{0, 2, 1}}});
    x = graph_.node("Unsqueeze", {x, graph_.list({1})});
    x = activate(convolve(x, "head.conv1", padded(1)), "head.bn1");
    for (const std::string name :
         {"head.layer1.0", "head.layer1.1", "head.layer2.0", "head.layer2.1"}) {
      const bool halves = name.ends_with('0');
      Value branch = activate(convolve(x, name + ".conv1", padded(halves ? 2 : 1)), name + ".bn1");
      branch = normalise(convolve(branch, name + ".conv2", padded(1)), name + ".bn2");
      if (halves) {
        x = convolve(x, name + ".shortcut.0", {{"strides", Shape{2, 1}}});
        x = normalise(x, name + ".shortcut.1");
      }
      x = graph_.node("Relu", {graph_.node("Add", {branch, x})});
    }
    x = activate(convolve(x, "head.conv2", padded(2)), "head.bn2");
    return graph_.node("Reshape", {x, graph_.list({0, 320, -1})});
  }

  Value dense_layer(const Value& input, const std::string& name, std::int64_t dilation,
                    const Value& segments) {
    Value x = convolve(activate(input, name + ".nonlinear1.batchnorm"), name + ".linear1");
    x = activate(x, name + ".nonlinear2.batchnorm");
    const Value local = convolve(x, name + ".cam_layer.linear_local",
                                 {{"pads", Shape(2, dilation)}, {"dilations", Shape{dilation}}});
    const Value pooled =
        graph_.node("AveragePool", {x},
                    {{"kernel_shape", Shape{100}}, {"strides", Shape{100}}, {"ceil_mode", 1}});
    Value mask =
        graph_.node("Add", {mean(x), graph_.node("Gather", {pooled, segments}, {{"axis", 2}})});
    mask = graph_.node("Relu", {convolve(mask, name + ".cam_layer.linear1")});
    mask = graph_.node("Sigmoid", {convolve(mask, name + ".cam_layer.linear2")});
    return graph_.node("Mul", {local, mask});
  }

  Value statistics(const Value& x) {
    const Value average = mean(x);
    const Value squares =
        graph_.node("ReduceSumSquare", {graph_.node("Sub", {x, average})}, {{"axes", Shape{2}}});
    const Value freedom =
        graph_.node("Cast", {graph_.node("Sub", {steps(x), integer(1)})}, {{"to", 1}});
    const Value deviation = graph_.node("Sqrt", {graph_.node("Div", {squares, freedom})});
    return graph_.node("Concat", {average, deviation}, {{"axis", 1}});
  }

  Value segment_of_each_step(const Value& x) {
    return graph_.node("Div",
                       {graph_.node("Range", {integer(0), steps(x), integer(1)}), integer(100)});
  }

  Value convolve(const Value& x, const std::string& name, Attributes attributes = {}) {
    std::vector<Value> inputs = {x, name + ".weight"};
    if (graph_.constants.contains(name + ".bias")) inputs.push_back(name + ".bias");
    return graph_.node("Conv", inputs, std::move(attributes));
  }

  Value normalise(const Value& x, const std::string& name) {
    return graph_.node("BatchNormalization", {x, name + ".weight", name + ".bias",
                                              name + ".running_mean", name + ".running_var"});
  }

  Value activate(const Value& x, const std::string& name) {
    return graph_.node("Relu", {normalise(x, name)});
  }
  Value mean(const Value& x) { return graph_.node("ReduceMean", {x}, {{"axes", Shape{2}}}); }
  Value steps(const Value& x) {
    return graph_.node("Gather", {graph_.node("Shape", {x}), integer(2)});
  }
  Value integer(std::int64_t value) { return graph_.constant(Tensor::scalar(value)); }

  Graph graph_;
};

}  // namespace
}  // namespace ipse::test_models

int main(int argc, char** argv) try {
  using namespace ipse;
  if (argc != 3) {
    fail(ErrorCode::invalid_argument, "usage: export-campplus UNZIPPED_WEIGHTS OUTPUT");
  }
  const std::string onnx = serialise_onnx(test_models::Exporter(argv[1]).build());
  write_file(argv[2], bytes_of(onnx), Access::everyone);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
