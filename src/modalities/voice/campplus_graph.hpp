#pragma once

#include <vector>

#include "inference/graph.hpp"

namespace ipse::voice {

/// CAM++ (Wang and others, 2023) built afresh around the weights of any ONNX export of it, with
/// time as the first axis and its products in 8 bits. The exports spend most of their nodes on
/// shapes, and runtimes disagree on their last, partial pooling window.
Graph rebuild_campplus(Graph published);

/// The rebuilt graph's inputs, for mean-free log filterbanks of shape [frames, 80].
std::vector<Tensor> campplus_inputs(Tensor filterbanks);

}  // namespace ipse::voice
