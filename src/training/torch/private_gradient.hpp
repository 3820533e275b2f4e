#pragma once

#include <functional>
#include <vector>

#include "training/recipe.hpp"
#include "training/torch/weights.hpp"

namespace ipse::training {

/// The gradient of one step of DP-SGD (Abadi and others, 2016), added to that of the weights: each
/// example's is cut down to the clipping norm, and their sum gets noise that no seed gives away.
/// `blank` is the loss of no one's example. It shows which weights are to get noise.
void add_private_gradient(NamedTensors& weights, const DpSgd& settings, const at::Tensor& blank,
                          std::int64_t examples,
                          const std::function<at::Tensor(std::int64_t example)>& loss_of);

}  // namespace ipse::training
