#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "evaluation/dataset.hpp"
#include "evaluation/protocol.hpp"

namespace ipse {

/// The samples of a run and its trials, whichever form of data set they came from.
struct Experiment {
  std::vector<Entry> samples{};
  /// Virtual people's entries, and each one's place among the samples. Otherwise empty.
  std::vector<Entry> glued{};
  std::vector<std::size_t> origins{};
  std::vector<TrialPlan> plans{};  ///< Of `entries`.
  std::vector<std::string> notes{};

  [[nodiscard]] std::span<const Entry> entries() const { return glued.empty() ? samples : glued; }
  [[nodiscard]] std::size_t sample_of(std::size_t entry) const {
    return glued.empty() ? entry : origins[entry];
  }
};

/// Of a manifest or a folder, or with virtual people of several.
Experiment plan_experiment(std::span<const Dataset> datasets, const Protocol& protocol);

/// Throws if none of the files is there.
void check_some_file_is_there(const Dataset& dataset, std::span<const Entry> entries);

}  // namespace ipse
