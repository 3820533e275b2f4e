#pragma once

#include <vector>

#include "evaluation/dataset.hpp"

namespace ipse {

/// A folder with one sub-folder a person, in natural order.
std::vector<Entry> folder_entries(const Dataset& dataset, const Selection& selection);

}  // namespace ipse
