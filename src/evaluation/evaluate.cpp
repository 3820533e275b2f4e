#include <cmath>
#include <ranges>

#include "auth/engine.hpp"
#include "auth/judge.hpp"
#include "core/fail.hpp"
#include "core/files.hpp"
#include "evaluation/figures/analysis.hpp"
#include "evaluation/run/run.hpp"

namespace ipse {
namespace {

constexpr std::size_t most_shards = 100'000;

void check_protocol(const Protocol& protocol) {
  const auto require = [](bool holds, std::string_view otherwise) {
    if (!holds) fail(ErrorCode::invalid_argument, "{}", otherwise);
  };
  check_count("reference", protocol.references, max_references);
  check_risk(protocol.risk);
  require(protocol.target_prior > 0 && protocol.target_prior < 1,
          "the prior must be between 0 and 1");
  require(std::isfinite(protocol.threshold.value_or(0)), "the threshold must be a number");
  require(!protocol.closed_set || !protocol.cross_session,
          "a closed set has every probe meet everyone, so it cannot leave out sessions");
  require(!protocol.cache.empty() || (!protocol.shard && protocol.merge == 0),
          "shards and their merge need a cache to share");
  if (!protocol.shard) return;
  const auto [index, count] = *protocol.shard;
  require(index >= 1 && index <= count && count <= most_shards,
          "a shard is from 1 to the number of shards, which is at most 100,000");
  require(protocol.merge == 0, "a shard cannot also be the merge");
  require(protocol.scores.empty() && protocol.spoof_scores.empty() && protocol.report.empty(),
          "a shard writes only to the cache; scores and the report come from the merge");
}

/// The files of one run. They are opened before the work, so that a bad path costs no time.
class Outputs {
 public:
  Outputs(const Protocol& protocol, std::span<const Dataset> datasets,
          std::span<const fs::path> inputs)
      : datasets_(datasets), inputs_(inputs) {
    open(scores, protocol.scores);
    open(spoof_scores, protocol.spoof_scores);
    open(report, protocol.report);
  }

  std::unique_ptr<AtomicFile> scores;
  std::unique_ptr<AtomicFile> spoof_scores;
  std::unique_ptr<AtomicFile> report;

 private:
  void open(std::unique_ptr<AtomicFile>& file, const fs::path& path) {
    if (path.empty()) return;
    for (const Dataset& dataset : datasets_) {
      check_not_overwritten(dataset, path);
    }
    std::error_code ignored;
    const auto is_this = [&](const fs::path& input) {
      return fs::equivalent(input, path, ignored);
    };
    if (fs::exists(path, ignored) && std::ranges::any_of(inputs_, is_this)) {
      fail(ErrorCode::invalid_argument, "{} is an input, and would be overwritten", path.string());
    }
    if (!opened_.insert(fs::weakly_canonical(fs::absolute(path), ignored)).second && !ignored) {
      fail(ErrorCode::invalid_argument, "the score files and the report need a name each");
    }
    file = std::make_unique<AtomicFile>(path, Access::owner);
  }

  std::span<const Dataset> datasets_;
  std::span<const fs::path> inputs_;
  std::set<fs::path> opened_;
};

Report evaluate_experiment(const Experiment& experiment, std::span<const Dataset> datasets,
                           const Protocol& protocol, const Options& options) {
  const Outputs outputs(
      protocol, datasets,
      std::vector(std::from_range, experiment.samples | std::views::transform(&Entry::file)));
  Report report;
  const auto logs = run_experiment(experiment, protocol, options,
                                   {outputs.scores.get(), outputs.spoof_scores.get()}, report);
  for (const TrialLog& log : logs | std::views::values) {
    report.figures.append_range(analyse(log, protocol, options.threads).figures);
  }
  return report;
}

}  // namespace

Report evaluate(const Dataset& dataset, const Protocol& protocol, const Options& options) {
  check_protocol(protocol);
  return evaluate_experiment(plan_experiment({&dataset, 1}, protocol), {&dataset, 1}, protocol,
                             options);
}

Report evaluate_virtual(const std::vector<Dataset>& datasets, const Protocol& protocol,
                        const Options& options) {
  check_protocol(protocol);
  if (protocol.virtual_people == 0) {
    fail(ErrorCode::invalid_argument, "the number of virtual people must be given");
  }
  return evaluate_experiment(plan_experiment(datasets, protocol), datasets, protocol, options);
}

}  // namespace ipse
