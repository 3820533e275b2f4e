#pragma once

#include <vector>

#include "training/learner.hpp"
#include "training/torch/weights.hpp"

namespace ipse::training {

/// The trait's architecture in the recipe. That of the trunks is Algorithm 1 of the shared-layers
/// paper: a trait's own stem feeds a trunk whose weights all picture traits, or all sequence
/// traits, share; as there, its biases are the trait's own. Then comes the trait's head. Gives the
/// members of `TrunkFeatures`, in order and not yet of length 1.
std::vector<at::Tensor> run_head(Weights& weights, const Recipe& recipe, const Head& head,
                                 const at::Tensor& input);

/// From BGR pictures of 0 to 255, whose sides are multiples of 32, to the channels of finder.hpp.
at::Tensor run_finder(Weights& weights, const at::Tensor& pictures);

/// A score for each input, higher for an attack.
at::Tensor run_detector(Weights& weights, const Detector& detector, const at::Tensor& input);

}  // namespace ipse::training
