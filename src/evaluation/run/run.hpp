#pragma once

#include <map>
#include <string>

#include "core/files.hpp"
#include "evaluation/figures/trial_log.hpp"
#include "evaluation/run/experiment.hpp"

namespace ipse {

/// Null where the file is not wanted.
struct ScoreOutputs {
  AtomicFile* scores = nullptr;
  AtomicFile* spoof_scores = nullptr;
};

/// Encodes and scores, or takes that work from the cache. Gives a log for each modality, or for a
/// shard none, and fills in all of the report but its figures. The files are written and committed.
std::map<std::string, TrialLog> run_experiment(const Experiment& experiment,
                                               const Protocol& protocol, const Options& options,
                                               ScoreOutputs outputs, Report& report);

}  // namespace ipse
