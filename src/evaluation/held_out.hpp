#pragma once

#include <array>
#include <vector>

#include "auth/judge.hpp"
#include "evaluation/figures/trial_log.hpp"
#include "evaluation/metrics.hpp"
#include "ipse/evaluation.hpp"

namespace ipse {

/// How one pack does on trials of people who were held out.
class HeldOutTally {
 public:
  void add(TrialKind kind, const Verdict& verdict);
  /// Throws unless there were genuine trials and impostors.
  [[nodiscard]] HeldOutFigures figures() &&;

 private:
  // By kind.
  std::array<std::vector<float>, 3> scores_;
  std::array<double, 3> accepted_{};
  CostOfLlrs cost_;
  std::size_t at_one_percent_ = 0;
};

/// Where either breaks a promise, the one that breaks it further is worse. Otherwise it is the one
/// whose share of refusals and Cllr add up to more.
bool is_worse(const HeldOutFigures& after, const HeldOutFigures& before, FalseMatchRate fmr);

}  // namespace ipse
