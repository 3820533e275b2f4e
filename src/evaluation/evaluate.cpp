#include <malloc.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "auth/engine.hpp"
#include "auth/judge.hpp"
#include "core/fail.hpp"
#include "core/files.hpp"
#include "evaluation/figures/analysis.hpp"
#include "evaluation/figures/friedman.hpp"
#include "evaluation/lists/listed_experiment.hpp"
#include "evaluation/lists/trial_list.hpp"
#include "evaluation/report/wording.hpp"
#include "evaluation/run/outputs.hpp"
#include "evaluation/run/run.hpp"
#include "evaluation/score_logs.hpp"
#include "evaluation/score_rows.hpp"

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

enum class SetForm : std::uint8_t { samples, list, scores };

/// A pipe cannot be read twice, so it is taken for a manifest.
SetForm form_of(const Dataset& dataset) {
  std::error_code ignored;
  if (!fs::is_regular_file(dataset.path, ignored)) return SetForm::samples;
  return naming(dataset.path.string(), [&] {
    const std::string start = first_rows_of(dataset.path);
    if (is_manifest(start)) return SetForm::samples;
    const ScoreReader::Form scores = ScoreReader::form_of(start);
    if (scores != ScoreReader::Form::table && is_trial_list(start)) return SetForm::list;
    if (scores != ScoreReader::Form::none) return SetForm::scores;
    fail(ErrorCode::bad_file,
         "not a manifest: no row names the columns path and subject. Nor is it a list of trials, "
         "or a score file, whose columns are reference, probe and score");
  });
}

/// An option that would do nothing is refused, lest its user believe in it.
void check_applies(const Dataset& dataset, const Protocol& protocol, SetForm form) {
  constexpr std::array names{"a manifest or a folder", "a list of trials", "a score file"};
  const auto refuse_if = [&](bool given, std::string_view option) {
    if (!given) return;
    fail(ErrorCode::invalid_argument, "{} is read as {}, which takes no {}", dataset.path.string(),
         names.at(std::to_underlying(form)), option);
  };
  refuse_if(form != SetForm::list && !protocol.root.empty(), "root");
  refuse_if(form != SetForm::scores && !protocol.labels.empty(), "labels");
  if (form == SetForm::samples) return;
  refuse_if(!dataset.split.empty(), "split");
  refuse_if(protocol.references > 0 || protocol.cross_session || protocol.virtual_people > 0,
            "choice of references, sessions or virtual people");
  if (form == SetForm::list) {
    refuse_if(!protocol.by.empty() || protocol.closed_set, "column to report by, or closed set");
  } else {
    refuse_if(!protocol.scores.empty() || !protocol.spoof_scores.empty() || !protocol.cache.empty(),
              "cache, or scores to write");
  }
}

Report evaluate_experiment(const Experiment& experiment, std::span<const Dataset> datasets,
                           const Protocol& protocol, const Options& options) {
  const Outputs outputs(
      protocol, datasets,
      std::vector(std::from_range, experiment.samples | std::views::transform(&Entry::file)));
  Report report;
  const auto logs = run_experiment(experiment, protocol, options,
                                   {outputs.scores.get(), outputs.spoof_scores.get()}, report);
  malloc_trim(0);  // Or the freed templates would still count while the scores are sorted.
  std::vector<Curves> curves;
  for (const TrialLog& log : logs | std::views::values) {
    Analysis analysis = analyse(log, protocol, options.threads);
    report.figures.append_range(analysis.figures);
    curves.push_back(std::move(analysis.curves));
  }
  outputs.write_page(report, curves);
  return report;
}

/// Each file's name, or its whole path where two have one name.
std::string name_of_file(const Dataset& file, std::span<const Dataset> files) {
  const auto is_namesake = [&](const Dataset& other) {
    return other.path.stem() == file.path.stem();
  };
  return std::ranges::count_if(files, is_namesake) > 1 ? file.path : file.path.stem();
}

/// Systems are compared within a modality, unless each file is one system.
void compare_systems(std::map<std::string, std::vector<PersonalErrors>> by_modality,
                     std::size_t files, Report& report) {
  if (files < 2) return;
  const std::vector all(std::from_range, by_modality | std::views::values | std::views::join);
  if (all.size() == files) by_modality = {{"", all}};
  for (const auto& systems : by_modality | std::views::values) {
    if (const auto test = friedman_test(systems)) report.comparisons.push_back(*test);
  }
  if (!report.comparisons.empty()) return;
  report.notes.emplace_back("no Friedman test: the files do not share two people of a modality");
}

}  // namespace

Report evaluate(const Dataset& dataset, const Protocol& protocol, const Options& options) {
  check_protocol(protocol);
  const SetForm form = form_of(dataset);
  if (form == SetForm::scores) return evaluate_scores({dataset}, protocol, options);
  check_applies(dataset, protocol, form);
  return evaluate_experiment(form == SetForm::list ? plan_listed_experiment(dataset, protocol)
                                                   : plan_experiment({&dataset, 1}, protocol),
                             {&dataset, 1}, protocol, options);
}

Report evaluate_virtual(const std::vector<Dataset>& datasets, const Protocol& protocol,
                        const Options& options) {
  check_protocol(protocol);
  if (protocol.virtual_people == 0) {
    fail(ErrorCode::invalid_argument, "the number of virtual people must be given");
  }
  for (const Dataset& dataset : datasets) {
    check_applies(dataset, protocol, form_of(dataset));
  }
  return evaluate_experiment(plan_experiment(datasets, protocol), datasets, protocol, options);
}

Report evaluate_scores(const std::vector<Dataset>& files, const Protocol& protocol,
                       const Options& options) {
  check_protocol(protocol);
  for (const Dataset& file : files) {
    std::error_code ignored;
    const bool can_be_told = fs::is_regular_file(file.path, ignored);
    if (can_be_told ? form_of(file) != SetForm::scores : fs::is_directory(file.path, ignored)) {
      fail(ErrorCode::invalid_argument,
           "{} is not a score file; several data sets need virtual people", file.path.string());
    }
    check_applies(file, protocol, SetForm::scores);
  }
  const Outputs outputs(protocol, files, {});
  Report report;
  std::vector<Curves> curves;
  std::map<std::string, std::vector<PersonalErrors>> errors;
  for (const Dataset& file : files) {
    const std::string name = name_of_file(file, files);
    auto [logs, negated, unscored] = read_score_logs(file, protocol, options.fmr);
    Protocol own = protocol;
    if (negated) {
      own.threshold = own.threshold.transform(std::negate{});
      report.notes.push_back(name + " has distances, which are shown negated");
    }
    if (unscored > 0) {
      report.notes.push_back(
          std::format("{} lacks {} of the list's trials, which count as failures", name,
                      shown_count(unscored)));
    }
    for (TrialLog& log : logs) {
      log.system = logs.size() == 1 ? name : std::format("{}: {}", name, log.modality);
      Analysis analysis = analyse(log, own, options.threads);
      report.figures.append_range(analysis.figures);
      curves.push_back(std::move(analysis.curves));
      if (files.size() == 1 || !analysis.equal_error_threshold) continue;
      errors[log.modality].push_back(personal_errors(log, *analysis.equal_error_threshold));
    }
  }
  compare_systems(std::move(errors), files.size(), report);
  outputs.write_page(report, curves);
  return report;
}

}  // namespace ipse
