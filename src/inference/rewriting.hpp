#pragma once

#include <span>
#include <string>
#include <vector>

#include "inference/graph.hpp"

namespace ipse {

/// Turns block-quantised weights, and reshapes of them, into plain constants.
void dequantise_weights(Graph& graph);

/// Folds each batch norm into the convolution or `Gemm` that feeds it and nothing else.
void fold_batch_norms(Graph& graph);

/// Runs each `Gemm` in 8 bits.
void quantise_dense_layers(Graph& graph);

/// `scale * x + shift`, by channel.
struct Affine {
  std::vector<float> scale;
  std::vector<float> shift;
};

Affine batch_norm_affine(const Graph& graph, const Node& batch_norm);

/// A convolution's or a dense layer's numbers. The weights' first axis is the output channel.
struct Layer {
  Tensor weights;
  std::vector<float> bias;
};

Layer layer_of(const Graph& graph, const Node& node);

/// Symmetric 8-bit weights, with a scale for each output channel.
struct QuantisedWeights {
  Tensor weights;
  std::vector<float> scales;
};

QuantisedWeights quantise(const Tensor& weights, int largest_code = 127);

/// Adds `rows × weightsᵀ + bias` in 8 bits. The range of `rows` is found afresh on each run.
std::string add_quantised_product(Graph& graph, const std::string& rows, const Layer& layer);

}  // namespace ipse
