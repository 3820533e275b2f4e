#include "inference/rewriting.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace ipse {
namespace {

std::vector<float> floats(const Graph& graph, const std::string& name) {
  return {std::from_range, graph.constant_named(name).values<float>()};
}

std::size_t row_length(const Tensor& weights) {
  if (weights.shape.empty() || weights.shape[0] <= 0) fail(ErrorCode::model, "a layer is empty");
  return element_count(weights.shape) / static_cast<std::size_t>(weights.shape[0]);
}

/// Blocks run along the last axis. A scale for the whole tensor is one block.
Tensor dequantised(const Graph& graph, const Node& node) {
  const Tensor& source = graph.constant_named(node.inputs.at(0));
  const auto codes = source.values<std::int8_t>();
  const auto scales = graph.constant_named(node.inputs.at(1)).values<float>();
  const auto zeros = graph.constant_named(node.inputs.at(2)).values<std::int8_t>();
  const std::size_t width =
      scales.size() == 1 ? codes.size() : source.shape.at(source.shape.size() - 1);
  const std::size_t block =
      scales.size() == 1 ? width : node.attribute<std::int64_t>("block_size", 0);
  const std::size_t blocks_a_row = block > 0 ? (width + block - 1) / block : 0;
  if (blocks_a_row == 0 || scales.size() != codes.size() / width * blocks_a_row ||
      zeros.size() != scales.size()) {
    fail(ErrorCode::model, "its weights are quantised in an unknown way");
  }
  Tensor result = Tensor::zeros<float>(source.shape);
  const auto values = result.values<float>();
  for (std::size_t i = 0; i < codes.size(); ++i) {
    const std::size_t k = i / width * blocks_a_row + i % width / block;
    values[i] = static_cast<float>(codes[i] - zeros[k]) * scales[k];
  }
  return result;
}

bool is_dense(const Node& node) {
  return node.op == "Gemm" && node.attribute<std::int64_t>("transB", 0) == 1;
}

void fold(Graph& graph, Node& into, const Node& batch_norm) {
  const auto [scale, shift] = batch_norm_affine(graph, batch_norm);
  Layer layer = layer_of(graph, into);
  if (scale.size() != layer.bias.size()) fail(ErrorCode::model, "a batch norm has the wrong size");
  const auto rows = layer.weights.values<float>() | std::views::chunk(row_length(layer.weights));
  for (const auto& [channel, row] : std::views::enumerate(rows)) {
    for (float& weight : row) {
      weight *= scale[channel];
    }
    layer.bias[channel] = layer.bias[channel] * scale[channel] + shift[channel];
  }
  into.inputs = {into.inputs[0], graph.constant(std::move(layer.weights)),
                 graph.constant(Tensor::of({std::ssize(layer.bias)}, layer.bias))};
  into.outputs = {batch_norm.outputs.at(0)};
}

}  // namespace

void dequantise_weights(Graph& graph) {
  for (Node& node : std::exchange(graph.nodes, {})) {
    const bool of_constant = !node.inputs.empty() && graph.constants.contains(node.inputs[0]);
    if (of_constant && node.op == "DequantizeLinear") {
      graph.constants[node.outputs.at(0)] = dequantised(graph, node);
    } else if (of_constant && node.op == "Reshape") {
      Tensor reshaped = graph.constant_named(node.inputs[0]);
      reshaped.shape.assign_range(graph.constant_named(node.inputs.at(1)).values<std::int64_t>());
      graph.constants[node.outputs.at(0)] = std::move(reshaped);
    } else {
      graph.nodes.push_back(std::move(node));
    }
  }
}

void fold_batch_norms(Graph& graph) {
  std::map<std::string, int> readers;
  for (const Node& node : graph.nodes) {
    for (const std::string& name : node.inputs) {
      ++readers[name];
    }
  }
  std::map<std::string, std::size_t> layers;
  for (Node& node : std::exchange(graph.nodes, {})) {
    if (node.op == "BatchNormalization" && layers.contains(node.inputs.at(0))) {
      fold(graph, graph.nodes[layers[node.inputs[0]]], node);
      continue;
    }
    if ((node.op == "Conv" || is_dense(node)) && readers[node.outputs.at(0)] == 1) {
      layers[node.outputs[0]] = graph.nodes.size();
    }
    graph.nodes.push_back(std::move(node));
  }
}

void quantise_dense_layers(Graph& graph) {
  for (Node& node : std::exchange(graph.nodes, {})) {
    if (is_dense(node)) {
      add_quantised_product(graph, node.inputs.at(0), layer_of(graph, node));
      graph.nodes.back().outputs = node.outputs;
    } else {
      graph.nodes.push_back(std::move(node));
    }
  }
}

Affine batch_norm_affine(const Graph& graph, const Node& batch_norm) {
  Affine affine{floats(graph, batch_norm.inputs.at(1)), floats(graph, batch_norm.inputs.at(2))};
  const std::vector<float> mean = floats(graph, batch_norm.inputs.at(3));
  const std::vector<float> variance = floats(graph, batch_norm.inputs.at(4));
  const float epsilon = batch_norm.attribute("epsilon", 1e-5F);
  for (std::size_t channel = 0; channel < affine.scale.size(); ++channel) {
    affine.scale[channel] /= std::sqrt(variance.at(channel) + epsilon);
    affine.shift.at(channel) -= affine.scale[channel] * mean.at(channel);
  }
  return affine;
}

Layer layer_of(const Graph& graph, const Node& node) {
  Layer layer{.weights = graph.constant_named(node.inputs.at(1)), .bias = {}};
  if (node.inputs.size() > 2) layer.bias = floats(graph, node.inputs[2]);
  layer.bias.resize(static_cast<std::size_t>(layer.weights.shape.at(0)));
  return layer;
}

QuantisedWeights quantise(const Tensor& weights, int largest_code) {
  QuantisedWeights result{.weights = Tensor::zeros<std::int8_t>(weights.shape), .scales = {}};
  auto code = result.weights.values<std::int8_t>().begin();
  for (const auto row : weights.values<float>() | std::views::chunk(row_length(weights))) {
    const auto [low, high] = std::ranges::minmax(row);
    // The floor keeps a dead channel's bias within 32 bits.
    const float scale = std::max({-low, high, 1e-4F}) / static_cast<float>(largest_code);
    for (const float weight : row) {
      *code++ = static_cast<std::int8_t>(std::lround(weight / scale));
    }
    result.scales.push_back(scale);
  }
  return result;
}

std::string add_quantised_product(Graph& graph, const std::string& rows, const Layer& layer) {
  const auto [weights, scales] = quantise(layer.weights);
  const std::int64_t outputs = std::ssize(scales);
  const auto inputs = static_cast<std::int64_t>(row_length(weights));
  Tensor transposed = Tensor::zeros<std::int8_t>({inputs, outputs});
  const auto from = weights.values<std::int8_t>();
  const auto to = transposed.values<std::int8_t>();
  for (std::int64_t i = 0; i < inputs; ++i) {
    for (std::int64_t o = 0; o < outputs; ++o) {
      to[i * outputs + o] = from[o * inputs + i];
    }
  }
  return graph.node(
      "com.microsoft.DynamicQuantizeMatMul",
      {rows, graph.constant(std::move(transposed)), graph.constant(Tensor::of({outputs}, scales)),
       graph.constant(Tensor::zeros<std::int8_t>({outputs})),
       graph.constant(Tensor::of({outputs}, layer.bias))});
}

}  // namespace ipse
