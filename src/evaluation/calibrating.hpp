#pragma once

#include <string>
#include <vector>

#include "evaluation/dataset.hpp"
#include "pack/pack.hpp"

namespace ipse {

inline constexpr std::size_t fewest_calibration_people = 10;
inline constexpr std::size_t fewest_genuine_trials = 50;
inline constexpr std::size_t fewest_impostor_trials = 1000;

/// Refits the pack's encoder of the trait that the sets are all of.
std::vector<CalibrationSummary> calibrate_trait(Pack& pack, std::vector<std::vector<Entry>> sets,
                                                bool fit_projection, const Options& options);

}  // namespace ipse
