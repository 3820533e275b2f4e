#pragma once

#include <vector>

#include "training/learner.hpp"
#include "training/torch/weights.hpp"

namespace ipse::training {

/// What a `Batch` should give.
struct Answers {
  at::Tensor targets;
  at::Tensor labels;
  at::Tensor classes{};  ///< The softmax's weights, a row a person. They are never exported.
};

/// One trait's part of the joint loss, from what `run_head` gave.
at::Tensor head_loss(const std::vector<at::Tensor>& outputs, const Answers& answers,
                     const TraitRecipe& recipe);

at::Tensor finder_loss(const at::Tensor& output, const at::Tensor& targets,
                       const at::Tensor& weights);

}  // namespace ipse::training
