#pragma once

#include <string>

#include "training/train.hpp"

namespace ipse::training {

/// In Markdown: what the networks are, what they were trained on, and how they did.
std::string card(const Recipe& recipe, const Outcome& outcome);

}  // namespace ipse::training
