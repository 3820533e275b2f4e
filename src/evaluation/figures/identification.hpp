#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "evaluation/figures/resampling.hpp"
#include "evaluation/figures/sweep.hpp"
#include "evaluation/figures/trial_log.hpp"

namespace ipse {

/// One probe against all the references that it met.
struct Search {
  static constexpr std::uint32_t no_one = UINT32_MAX;

  std::uint32_t person = 0;
  std::uint32_t group = 0;
  std::uint32_t met = 0;
  bool mated = false;      ///< One of them is its own person's.
  bool stranger = false;   ///< Without those, it stands for someone who is not enrolled.
  float mate = no_score;   ///< The best score of its own person's references,
  float rival = no_score;  ///< and of anyone else's.
  std::uint32_t rival_person = no_one;
  std::uint32_t ahead = 0;  ///< Others' references that score at least as well as the mate.

  [[nodiscard]] bool found_within(std::size_t rank) const {
    return mate != no_score && ahead < rank;
  }
};

struct Searches {
  std::vector<Search> all;
  MeanByPerson average_precisions;  ///< Of each reference, over the probes that it ranks.
};

/// None, if the log is a list of pairs.
Searches search_galleries(const TrialLog& log);

/// Ranks, and misses at fixed rates of false alarms. With `closed_set`, also how well the best
/// score classifies. `average_precisions` may be empty.
std::vector<Measure> measure_identification(std::span<const Search> searches,
                                            const MeanByPerson& average_precisions, bool closed_set,
                                            const Resamples& resamples);

}  // namespace ipse
