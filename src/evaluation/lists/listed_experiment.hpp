#pragma once

#include "evaluation/run/experiment.hpp"

namespace ipse {

/// The trials that a list names, in its order.
Experiment plan_listed_experiment(const Dataset& list, const Protocol& protocol);

}  // namespace ipse
