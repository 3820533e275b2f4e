#pragma once

#include <optional>
#include <vector>

#include "evaluation/figures/curves.hpp"
#include "evaluation/figures/trial_log.hpp"
#include "ipse/evaluation.hpp"

namespace ipse {

struct Analysis {
  std::vector<Figures> figures;  ///< Of all the trials, then of each group by name.
  Curves curves;                 ///< Only if the protocol has a report.
  std::optional<float> equal_error_threshold;
};

Analysis analyse(const TrialLog& log, const Protocol& protocol, unsigned threads);

}  // namespace ipse
