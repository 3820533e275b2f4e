#pragma once

#include <functional>
#include <vector>

#include "inference/graph.hpp"
#include "training/torch/weights.hpp"

namespace ipse::training {

using Forward = std::function<std::vector<at::Tensor>(const at::Tensor& input)>;

/// Traces one run on `example`, and maps its operators to ONNX's. No size of the input is fixed.
/// The weights that it used keep their names, so that training can start from them; matrices are
/// stored in 16 bits. Throws for an operator that it does not know.
Graph export_graph(const Forward& forward, const NamedTensors& weights, const at::Tensor& example);

}  // namespace ipse::training
