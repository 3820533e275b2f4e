#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "evaluation/dataset.hpp"

namespace ipse {

struct ClosedSet {
  /// Genuine samples only: references, whose split is now "train", and their people's probes.
  std::vector<Entry> entries;
  std::string rule;  ///< How they were chosen, in words.
};

/// Where people are in both, the splits train and test say which samples may be references and
/// which are probes. Otherwise the first `references` of each person are, or for 0 the first 80%.
/// More than can be enrolled are thinned evenly. Throws if no probe is left.
ClosedSet close_set(std::vector<Entry> entries, std::size_t references);

}  // namespace ipse
