#pragma once

#include <functional>

#include "training/recipe.hpp"
#include "training/torch/weights.hpp"

namespace ipse::training {

using Objective = std::function<at::Tensor(const at::Tensor& inputs)>;

/// Steps along the sign of the gradient, to raise `objective`: one step is FGSM (Goodfellow and
/// others, 2015), and more are PGD (Madry and others, 2018), from a random start. Each example
/// stays within its own range, and moves by at most `attack.budget` of it. Each is left alone with
/// a chance of one less `attack.share`.
at::Tensor perturbed(const at::Tensor& inputs, const Adversarial& attack,
                     const Objective& objective);

}  // namespace ipse::training
