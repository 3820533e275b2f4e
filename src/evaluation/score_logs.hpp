#pragma once

#include <string>
#include <vector>

#include "evaluation/figures/trial_log.hpp"
#include "ipse/evaluation.hpp"

namespace ipse {

struct ScoreLogs {
  std::vector<TrialLog> logs;  ///< One for each modality, not yet named as systems.
  bool negated = false;        ///< The file has distances.
  std::size_t unscored = 0;    ///< Trials of `Protocol::labels` that it lacks, added as failures.
};

/// Reads a score file of any length, a block at a time.
ScoreLogs read_score_logs(const Dataset& file, const Protocol& protocol, FalseMatchRate fmr);

}  // namespace ipse
