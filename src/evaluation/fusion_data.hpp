#pragma once

#include <span>
#include <vector>

#include "evaluation/cohort.hpp"
#include "fusion/fuser_fitting.hpp"

namespace ipse {

/// Of each trait, with two samples or more. A third are held out, and fewer show too little.
inline constexpr std::size_t fewest_fusion_people = 16;

/// Seeded trials of two traits or more, a third of them genuine. Half start from traits that real
/// people gave together, if any did; the rest are glued together from unrelated people.
std::vector<FusionTrial> draw_fusion_trials(const Engine& engine, std::span<const Cohort> cohorts,
                                            const Options& options);

/// Such trials of two thirds of the people to fit on, and of the rest to calibrate on. Throws
/// unless both parts have trials of two traits.
FusionData gather_fusion_data(const Engine& engine, std::span<const Cohort> cohorts,
                              const Options& options);
/// The same of people who are parted already.
FusionData gather_fusion_data(const Engine& engine, const Parted& people, const Options& options);

}  // namespace ipse
