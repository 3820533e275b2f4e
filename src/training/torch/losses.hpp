#pragma once

#include <vector>

#include "training/learner.hpp"
#include "training/torch/weights.hpp"

namespace ipse::training {

/// One trait's part of the joint loss, from what `run_head` gave for a `Batch`. People are told
/// apart within the batch, so the networks keep nothing for any one of them.
at::Tensor head_loss(const std::vector<at::Tensor>& outputs, const at::Tensor& targets,
                     const TraitRecipe& recipe);

at::Tensor finder_loss(const at::Tensor& output, const at::Tensor& targets,
                       const at::Tensor& weights);

}  // namespace ipse::training
