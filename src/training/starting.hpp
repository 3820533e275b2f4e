#pragma once

#include <string>
#include <vector>

#include "modalities/viewer.hpp"
#include "pack/pack.hpp"
#include "training/learner.hpp"

namespace ipse::training {

/// Gives the learner the pack's network for a trait. Throws if it has none, or one that has less
/// than `least_share` of the weights that the learner's recipe needs.
void start_trait_from(const Pack& pack, const std::string& trait, const Viewer& viewer,
                      double least_share, Learner& learner);

/// The same from the recipe's `start_from`, if any, for these traits and the recipe's checks.
void start_from(const Recipe& recipe, const std::vector<std::string>& traits, Learner& learner);

}  // namespace ipse::training
