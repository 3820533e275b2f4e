#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "auth/engine.hpp"
#include "auth/judge.hpp"
#include "evaluation/run/experiment.hpp"

namespace ipse {

/// Some enrolments of one plan, with all their trials: the unit of work of threads, of shards and
/// of the cache.
struct Part {
  std::size_t plan = 0;
  std::size_t first = 0;
  std::size_t count = 0;
};

/// In the order of the trials. They depend on nothing but the plans.
std::vector<Part> cut_into_parts(std::span<const TrialPlan> plans);

struct ScoredTrial {
  double fmr;
  float score;
  std::uint32_t probe : 30;  ///< Among the plan's.
  std::uint32_t outcome : 2;
};

struct ScoredPart {
  std::vector<std::vector<ScoredTrial>> rows{};  ///< One for each enrolment.
  std::set<std::string, std::less<>> fusers{};

  [[nodiscard]] SecretBytes to_bytes() const;
  static ScoredPart from_bytes(ByteView bytes);
};

/// Decides trials as `verify` does. All that it is given must outlive it. One object serves many
/// threads.
class Scorer {
 public:
  /// Throws if a plan's traits cannot meet the policy. There is a template for each sample.
  Scorer(const Engine& engine, const Judge& judge, const Experiment& experiment,
         std::span<const std::optional<Template>> templates, const Protocol& protocol,
         const Options& options);

  [[nodiscard]] ScoredPart score(const Part& part) const;

  /// Covers all that decides the scores, but for the pack and the samples' contents.
  [[nodiscard]] std::string identity() const;

 private:
  using PreparedProbes = std::vector<std::shared_ptr<const Probes>>;  ///< Null where unusable.

  void score_rows(const Part& some, std::span<std::vector<ScoredTrial>> rows,
                  std::set<std::string, std::less<>>& fusers) const;
  [[nodiscard]] std::vector<References> enrol(const TrialPlan::Enrolled& enrolled) const;
  [[nodiscard]] std::shared_ptr<const Probes> prepare(std::size_t sample) const;
  [[nodiscard]] Verdict judge(std::span<const References> references, const Presentation& probe,
                              const PreparedProbes& prepared, const Demands& demands,
                              std::vector<Evidence>& evidence) const;

  const Engine& engine_;
  const Judge& judge_;
  const Experiment& experiment_;
  std::span<const std::optional<Template>> templates_;
  const Protocol& protocol_;
  const Options& options_;
  std::vector<Demands> demands_;  ///< For each plan.
  PreparedProbes kept_;           ///< For each sample, unless they would take too much memory.
};

}  // namespace ipse
