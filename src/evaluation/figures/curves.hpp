#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "evaluation/figures/identification.hpp"
#include "evaluation/figures/verification.hpp"

namespace ipse {

/// What a report draws of one system. Arrays are by `TrialKind`.
struct Curves {
  struct Mistake {
    std::string claimed_person;
    std::string reference;
    std::string person;
    std::string probe;
    float score = 0;
  };

  std::string system;
  std::optional<double> threshold{};
  /// By falling threshold, densest where either rate is small.
  std::vector<Figures::OperatingPoint> errors{};
  /// With each whole and quarter LLR up to the widest as the threshold.
  std::vector<std::pair<double, Figures::OperatingPoint>> errors_at_llr{};
  static constexpr int widest_llr = 8;
  // Histograms of the scores that there are, in equal bins.
  double lowest = 0;
  double highest = 0;
  std::array<std::vector<double>, 3> counts{};
  std::vector<double> found_by_rank{};  ///< The CMC, from rank 1.
  std::array<std::vector<Mistake>, 3> worst{};
};

Curves trace_curves(const TrialLog& log, const SortedTrials& trials,
                    std::span<const Search> searches);

}  // namespace ipse
