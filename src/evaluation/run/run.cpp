#include "evaluation/run/run.hpp"

#include <algorithm>
#include <ranges>
#include <thread>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "evaluation/report/wording.hpp"
#include "evaluation/run/recorder.hpp"
#include "evaluation/run/samples.hpp"
#include "evaluation/score_files.hpp"

namespace ipse {
namespace {

// At a time, as their results are kept until written.
constexpr std::size_t parts_a_thread = 8;
constexpr std::size_t probes_of_large_parts = 10'000;

/// Scores the parts of a run, or finds them in the cache.
class PartSource {
 public:
  PartSource(const Scorer& scorer, std::vector<Part> all, const WorkCache* cache,
             const std::string& samples_identity, const Protocol& protocol)
      : parts(std::move(all)),
        scorer_(scorer),
        cache_(cache),
        identity_(cache != nullptr ? samples_identity + scorer.identity() : ""),
        shards_to_merge_(protocol.merge) {}

  [[nodiscard]] ScoredPart obtain(std::size_t part) const {
    if (cache_ == nullptr) return scorer_.score(parts[part]);
    const auto make = [&] {
      return WorkCache::Piece{{.trait = "", .bytes = scorer_.score(parts[part]).to_bytes()}};
    };
    const auto piece = shards_to_merge_ > 0
                           ? cache_->find(identity(part))
                           : cache_->obtain(identity(part), make, WorkCache::IfBusy::wait);
    if (!piece) refuse_to_merge(part);
    return ScoredPart::from_bytes(piece->at(0).bytes);
  }

  std::vector<Part> parts;

 private:
  [[nodiscard]] std::string identity(std::size_t part) const {
    return std::format("part {} {} {} {}", identity_, parts[part].plan, parts[part].first,
                       parts[part].count);
  }

  [[noreturn]] void refuse_to_merge(std::size_t first_missing) const {
    std::set<std::size_t> shards{first_missing % shards_to_merge_ + 1};
    for (std::size_t part = first_missing; part < parts.size(); ++part) {
      const std::size_t shard = part % shards_to_merge_ + 1;
      if (!shards.contains(shard) && !cache_->find(identity(part))) shards.insert(shard);
    }
    const auto as_word = [](std::size_t shard) { return std::to_string(shard); };
    fail(ErrorCode::invalid_argument,
         "cannot merge: shard {} of {} did not finish, or had other samples or options",
         join(shards | std::views::transform(as_word)), shards_to_merge_);
  }

  const Scorer& scorer_;
  const WorkCache* cache_;
  std::string identity_;
  std::size_t shards_to_merge_;
};

std::string score_shard(const PartSource& source, const Shard& shard, const Options& options) {
  std::vector<std::size_t> trials((source.parts.size() + shard.count - shard.index) / shard.count);
  run_with_progress("scoring", trials.size(), options, [&](std::size_t k) {
    for (const auto& row : source.obtain(k * shard.count + shard.index - 1).rows) {
      trials[k] += row.size();
    }
  });
  return std::format("shard {} of {} is done: its {} trials are in the cache", shard.index,
                     shard.count, shown_count(std::ranges::fold_left(trials, 0UZ, std::plus{})));
}

/// Gives the fusers that were used.
std::vector<std::string> score_all(const PartSource& source, std::size_t samples,
                                   Recorder& recorder, SpoofTally& spoof, AtomicFile* scores,
                                   const Options& options) {
  const std::size_t threads =
      options.threads > 0 ? options.threads : std::max(std::thread::hardware_concurrency(), 1U);
  if (scores != nullptr) scores->write(bytes_of(std::format("{},decision\n", score_columns)));
  std::set<std::string, std::less<>> fusers;
  const std::size_t at_once = threads * (samples < probes_of_large_parts ? parts_a_thread : 1);
  for (const auto batch : std::views::iota(0UZ, source.parts.size()) | std::views::chunk(at_once)) {
    std::vector<ScoredPart> scored(batch.size());
    std::vector<std::string> lines(batch.size());
    parallel_for(scored.size(), options.threads, [&](std::size_t k) {
      scored[k] = source.obtain(batch[k]);
      if (scores != nullptr) lines[k] = recorder.lines(source.parts[batch[k]], scored[k]);
    });
    for (std::size_t k = 0; k < scored.size(); ++k) {
      recorder.record(source.parts[batch[k]], scored[k], spoof);
      fusers.merge(scored[k].fusers);
      if (scores != nullptr) scores->write(bytes_of(lines[k]));
    }
    if (options.progress) options.progress("scoring", batch.back() + 1, source.parts.size());
  }
  if (scores != nullptr) scores->commit();
  return {fusers.begin(), fusers.end()};
}

}  // namespace

std::map<std::string, TrialLog> run_experiment(const Experiment& experiment,
                                               const Protocol& protocol, const Options& options,
                                               ScoreOutputs outputs, Report& report) {
  const Engine engine(options);
  const Judge judge(engine.pack(), options);
  std::optional<WorkCache> cache;
  CachedSamples samples;
  if (protocol.cache.empty()) {
    samples.encoded = encode_entries(engine, experiment.samples, options, Scrutiny::spoof_checks);
  } else {
    samples = encode_through(cache.emplace(protocol.cache, options), engine, experiment.samples,
                             protocol, options);
  }
  const auto& templates = samples.encoded.templates;
  report.samples = experiment.samples.size();
  report.unusable = std::move(samples.encoded.unusable);
  report.cached_samples = samples.found;
  report.virtual_people = protocol.virtual_people;
  report.notes.push_back(
      std::format("{} samples, {} unusable; decisions at a false match rate of {:g}",
                  report.samples, report.unusable.size(), options.fmr.value()));
  report.notes.append_range(experiment.notes);

  const Scorer scorer(engine, judge, experiment, templates, protocol, options);
  const PartSource source(scorer, cut_into_parts(experiment.plans), cache ? &*cache : nullptr,
                          samples.identity, protocol);
  if (protocol.shard) {
    report.notes.push_back(score_shard(source, *protocol.shard, options));
    return {};
  }
  SpoofTally spoof;
  spoof.add_samples(engine, experiment.samples, templates);
  Recorder recorder(experiment, templates, protocol, options.fmr);
  report.fusers = score_all(source, report.samples, recorder, spoof, outputs.scores, options);
  if (!report.fusers.empty()) report.notes.push_back("fused by " + join(report.fusers));
  if (outputs.spoof_scores != nullptr) spoof.write_scores(*outputs.spoof_scores);
  report.spoof = spoof.figures();
  return std::move(recorder).logs();
}

}  // namespace ipse
