#pragma once

#include <functional>
#include <string>

#include "training/train.hpp"

namespace ipse::training {

/// Runs a recipe and then those of its `then`, each in a folder of its own and on the pack of the
/// one before, and writes the last pack into the output folder. Given the folder of a run that was
/// cut short, it goes on from the stage under way. `on_skip` is told of a stage that the data has
/// nothing for.
void train_stages(const Request& request, const std::function<void(const Request&)>& train_one,
                  const std::function<void(const std::string& why)>& on_skip);

}  // namespace ipse::training
