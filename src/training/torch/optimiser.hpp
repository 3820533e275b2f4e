#pragma once

#include "training/torch/weights.hpp"

namespace ipse::training {

/// Muon (Jordan and others, 2024) for matrices and filters, which learns in far fewer steps than
/// Adam, and Adam for the rest. Each weight moves by itself, whatever the others' gradients.
struct Optimiser {
  double weight_decay = 0;
  at::ScalarType precision = at::kFloat;  ///< Of the products that orthogonalise a step.
  NamedTensors state{};

  /// Moves each weight that has a gradient, and clears that.
  void step(NamedTensors& weights, double learning_rate);
};

}  // namespace ipse::training
