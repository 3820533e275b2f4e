#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "evaluation/figures/trial_log.hpp"
#include "ipse/figures.hpp"

namespace ipse {

struct PersonalErrors {
  std::string system;
  /// For each person with genuine trials, the FNMR plus the FMR of the trials that they are in.
  std::map<std::string, double> by_person{};
};

PersonalErrors personal_errors(const TrialLog& log, float threshold);

/// Over the people that all the systems have. Absent for fewer than two of either.
std::optional<FriedmanTest> friedman_test(std::span<const PersonalErrors> systems);

}  // namespace ipse
