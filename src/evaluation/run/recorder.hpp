#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "evaluation/figures/trial_log.hpp"
#include "evaluation/run/scorer.hpp"
#include "evaluation/spoof_report.hpp"

namespace ipse {

/// Turns scored parts into a log for each modality, and into lines of the score file.
class Recorder {
 public:
  /// The experiment must outlive this.
  Recorder(const Experiment& experiment, std::span<const std::optional<Template>> templates,
           const Protocol& protocol, FalseMatchRate fmr);

  /// Many threads may call it, if the protocol has a score file.
  [[nodiscard]] std::string lines(const Part& part, const ScoredPart& scored) const;

  /// Takes the parts in order.
  void record(const Part& part, const ScoredPart& scored, SpoofTally& spoof);

  std::map<std::string, TrialLog> logs() && { return std::move(logs_); }

 private:
  /// Where a plan's sides are in its log.
  struct Placed {
    std::uint32_t first_probe = 0;
    std::vector<std::uint32_t> enrolled{};
  };
  struct Cells {
    std::string subject;
    std::string key;
    std::string attack;
  };

  const Experiment& experiment_;
  double fmr_;
  std::map<std::string, TrialLog> logs_;
  std::vector<Placed> placed_;
  std::vector<Cells> cells_;  ///< For each entry.
};

}  // namespace ipse
