#include "training/torch/exporter.hpp"

#include <ATen/core/grad_mode.h>
#include <torch/csrc/jit/frontend/tracer.h>
#include <torch/csrc/jit/ir/constants.h>
#include <torch/csrc/jit/ir/ir.h>

#include <ranges>

namespace ipse::training {
namespace {

namespace jit = torch::jit;
using Names = std::vector<std::string>;

c10::IValue constant_of(const jit::Value* value) {
  const std::optional<c10::IValue> known = jit::toIValue(value);
  if (!known) fail(ErrorCode::internal, "an operator's setting depends on its input");
  return *known;
}

template <class T>
std::vector<T> list_of(const jit::Value* value) {
  if (value->node()->kind() != jit::prim::ListConstruct) {
    return constant_of(value).to<std::vector<T>>();
  }
  std::vector<T> list;
  for (const jit::Value* element : value->node()->inputs()) {
    list.push_back(constant_of(element).to<T>());
  }
  return list;
}

Tensor tensor_of(const c10::IValue& value) {
  if (!value.isTensor()) return Tensor::scalar(value.toScalar().toFloat());
  const at::Tensor tensor = value.toTensor().contiguous();
  if (tensor.is_floating_point() || tensor.dim() == 0) return from_torch(tensor.to(at::kFloat));
  const std::span indices(tensor.const_data_ptr<std::int64_t>(), tensor.numel());
  return Tensor::of(tensor.sizes().vec(), Shape(std::from_range, indices));
}

constexpr auto integers = list_of<std::int64_t>;

/// Writes a value, and first all that it is made from. So what no output needs is never written.
class Translator {
 public:
  Translator(const jit::Graph& traced, const NamedTensors& weights) {
    names_[traced.inputs()[0]] = graph_.input("input", ElementType::float32);
    for (const auto& [value, weight] : std::views::zip(traced.inputs().slice(1), weights)) {
      weights_[value] = &weight;
    }
    for (const jit::Value* output : traced.outputs()) {
      graph_.outputs.push_back(name(output));
    }
  }

  Graph take() { return std::move(graph_); }

 private:
  std::string name(const jit::Value* value) {
    if (!names_.contains(value)) {
      names_[value] =
          weights_.contains(value) ? weight(*weights_[value]) : operation(*value->node());
    }
    return names_[value];
  }

  Names names(at::ArrayRef<const jit::Value*> values) {
    Names all;
    for (const jit::Value* value : values) {
      all.push_back(name(value));
    }
    return all;
  }

  std::string weight(const NamedTensors::value_type& named) {
    const auto& [path, value] = named;
    graph_.constants[path] = from_torch(value.dim() > 1 ? value.to(at::kHalf) : value);
    if (value.dim() <= 1) return path;
    return graph_.node("Cast", {path}, {{"to", static_cast<std::int64_t>(ElementType::float32)}});
  }

  std::string operation(const jit::Node& node) {
    static const std::map<std::string, std::string> unary = {
        {"cos", "Cos"},         {"relu", "Relu"}, {"sin", "Sin"},
        {"sigmoid", "Sigmoid"}, {"sqrt", "Sqrt"}, {"tanh", "Tanh"}};
    static const std::map<std::string, std::string> binary = {
        {"add", "Add"}, {"div", "Div"}, {"matmul", "MatMul"}, {"mul", "Mul"}, {"sub", "Sub"}};
    const std::string op = node.kind().toUnqualString();
    const auto in = node.inputs();
    if (op == "Constant") return graph_.constant(tensor_of(constant_of(node.output())));
    if (unary.contains(op)) return graph_.node(unary.at(op), {name(in[0])});
    if (binary.contains(op)) return graph_.node(binary.at(op), names(in.slice(0, 2)));
    if (op == "flatten") return graph_.node("Flatten", {name(in[0])}, {{"axis", integer(in[1])}});
    if (op == "permute") {
      return graph_.node("Transpose", {name(in[0])}, {{"perm", integers(in[1])}});
    }
    if (op == "cat") {
      const jit::Node& list = *in[0]->node();
      return graph_.node("Concat", names(list.inputs()), {{"axis", integer(in[1])}});
    }
    if (op == "mean") {
      const std::int64_t keep = constant_of(in[2]).toBool() ? 1 : 0;
      return graph_.node("ReduceMean", {name(in[0])},
                         {{"axes", integers(in[1])}, {"keepdims", keep}});
    }
    if (op == "sum") {
      const std::int64_t keep = constant_of(in[2]).toBool() ? 1 : 0;
      return graph_.node("ReduceSum", {name(in[0]), graph_.list(integers(in[1]))},
                         {{"keepdims", keep}});
    }
    if (op == "softmax") return graph_.node("Softmax", {name(in[0])}, {{"axis", integer(in[1])}});
    if (op == "reshape") return graph_.node("Reshape", {name(in[0]), graph_.list(integers(in[1]))});
    if (op == "index_select") {
      return graph_.node("Gather", {name(in[0]), name(in[2])}, {{"axis", integer(in[1])}});
    }
    if (op == "slice") {
      const auto setting = [&](std::size_t k) { return graph_.list({integer(in[k])}); };
      return graph_.node("Slice", {name(in[0]), setting(2), setting(3), setting(1), setting(4)});
    }
    return layer(op, in);
  }

  std::string layer(const std::string& op, at::ArrayRef<const jit::Value*> in) {
    const auto with_bias = [&] { return names(in.slice(0, in[2]->mustBeNone() ? 2 : 3)); };
    if (op == "linear") return graph_.node("Gemm", with_bias(), {{"transB", std::int64_t{1}}});
    if (op == "lstm") return recurrence("LSTM", {0, 3, 1, 2}, in, {});
    if (op == "gru") {
      return recurrence("GRU", {1, 0, 2}, in, {{"linear_before_reset", std::int64_t{1}}});
    }
    if (op == "convolution" || op == "_convolution") {
      Shape pads = integers(in[4]);
      pads.append_range(integers(in[4]));
      return graph_.node("Conv", with_bias(),
                         {{"strides", integers(in[3])},
                          {"pads", pads},
                          {"dilations", integers(in[5])},
                          {"group", integer(in[8])}});
    }
    if (op == "batch_norm") {
      return graph_.node("BatchNormalization", names(in.slice(0, 5)),
                         {{"epsilon", constant_of(in[7]).toScalar().toFloat()}});
    }
    if (op.starts_with("avg_pool") || op.starts_with("max_pool")) {
      return graph_.node(op.starts_with("avg") ? "AveragePool" : "MaxPool", {name(in[0])},
                         {{"kernel_shape", integers(in[1])}, {"strides", integers(in[2])}});
    }
    if (op.starts_with("upsample_nearest")) {
      std::vector scales{1.0F, 1.0F};
      scales.append_range(list_of<double>(in[2]));
      return graph_.node(
          "Resize", {name(in[0]), "", graph_.constant(Tensor::of({std::ssize(scales)}, scales))},
          {{"coordinate_transformation_mode", "asymmetric"}, {"nearest_mode", "floor"}});
    }
    fail(ErrorCode::internal, "the exporter does not know the operator {}", op);
  }

  /// One bidirectional layer, from rest. ONNX Runtime rearranges the weights once, as it loads.
  /// `gates` gives LibTorch's place of each of ONNX's.
  std::string recurrence(const char* op, const Shape& gates, at::ArrayRef<const jit::Value*> in,
                         Attributes attributes) {
    const auto parts = static_cast<const jit::Node*>(in[2]->node())->inputs();
    if (parts.size() != 8 || integer(in[4]) != 1 || constant_of(in[8]).toBool()) {
      fail(ErrorCode::internal, "the exporter takes one bidirectional layer at a time");
    }
    const std::int64_t hidden = weights_.at(parts[1])->second.size(1);
    Shape order;
    for (const std::int64_t gate : gates) {
      order.append_range(std::views::iota(gate * hidden, (gate + 1) * hidden));
    }
    const std::string rows = graph_.list(order);
    const auto joined = [&](Names halves, std::int64_t axis) {
      return graph_.node("Concat", std::move(halves), {{"axis", axis}});
    };
    const auto both_ways = [&](std::size_t part) {
      const auto one_way = [&](const jit::Value* value) {
        return graph_.node("Unsqueeze",
                           {graph_.node("Gather", {name(value), rows}), graph_.list({0})});
      };
      return joined({one_way(parts[part]), one_way(parts[4 + part])}, 0);
    };
    attributes.insert({{"direction", "bidirectional"}, {"hidden_size", hidden}});
    const std::string states = graph_.node(
        op, {name(in[0]), both_ways(0), both_ways(1), joined({both_ways(2), both_ways(3)}, 1)},
        std::move(attributes));
    return graph_.node("Reshape",
                       {graph_.node("Transpose", {states}, {{"perm", Shape{0, 2, 1, 3}}}),
                        graph_.list({0, 0, 2 * hidden})});
  }

  static std::int64_t integer(const jit::Value* value) { return constant_of(value).toInt(); }

  Graph graph_;
  std::map<const jit::Value*, std::string> names_;
  std::map<const jit::Value*, const NamedTensors::value_type*> weights_;
};

}  // namespace

Graph export_graph(const Forward& forward, const NamedTensors& weights, const at::Tensor& example) {
  const at::NoGradGuard no_gradients;
  jit::Stack inputs{example};
  inputs.append_range(weights | std::views::values);
  const auto run = [&](const jit::Stack& given) {
    return jit::Stack(std::from_range, forward(given[0].toTensor()));
  };
  const auto unnamed = [](const at::Tensor& /*tensor*/) { return std::string(); };
  return Translator(*jit::tracer::trace(inputs, run, unnamed).first->graph, weights).take();
}

}  // namespace ipse::training
