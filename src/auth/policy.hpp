#pragma once

#include <map>
#include <mutex>
#include <span>
#include <vector>

#include "fusion/summed_tail.hpp"
#include "ipse/decision.hpp"
#include "pack/pack.hpp"

namespace ipse {

struct Verdict {
  Outcome outcome = Outcome::reject;
  Llr llr;         ///< The sum over traits.
  double fmr = 1;  ///< The share of impostors expected to reach it.
};

/// Decides from one `Evidence` a trait, at a false match rate `fmr`:
/// - a trait that speaks clearly against rejects;
/// - each trait must speak for the person by itself, so that one stolen trait is not enough;
/// - the sum of the LLRs must reach `fmr`.
/// One object serves many threads.
class Policy {
 public:
  /// The pack must outlive this.
  explicit Policy(const Pack& pack) : pack_(pack) {}

  [[nodiscard]] Verdict judge(std::span<const Evidence> evidence, double fmr) const;

  /// The same, with reasons.
  Decision decide(std::span<const Evidence> evidence, double fmr, Explanation* explanation) const;

 private:
  [[nodiscard]] const Calibration& calibration(const Evidence& evidence) const;
  [[nodiscard]] bool stands_alone(const Evidence& evidence, double fmr) const;
  [[nodiscard]] double summed_fmr(std::span<const Evidence> evidence) const;

  const Pack& pack_;
  mutable std::mutex mutex_;
  mutable std::map<std::vector<const Calibration*>, SummedTail> tails_;
};

}  // namespace ipse
