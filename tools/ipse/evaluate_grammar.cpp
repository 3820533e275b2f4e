#include <algorithm>
#include <charconv>
#include <cmath>

#include "parser.hpp"

namespace ipse::cli {
namespace {

template <class Number>
std::optional<Number> whole_text_as(std::string_view text) {
  Number value{};
  const char* last = std::to_address(text.end());
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, value);
  return error == std::errc{} && end == last ? std::optional(value) : std::nullopt;
}

/// A number, or a percentage. Only a cost may be over 1, so that 5 is never taken for 5%.
Limit limit_of(std::string measure, Limit::Kind kind, std::string_view text) {
  const bool is_percentage = text.ends_with('%');
  const double value =
      whole_text_as<double>(text.substr(0, text.size() - (is_percentage ? 1 : 0))).value_or(-1) /
      (is_percentage ? 100 : 1);
  const bool in_range = value >= 0 && (value <= 1 || (measure == "cllr" && std::isfinite(value)));
  if (!in_range) {
    throw CLI::ValidationError("the limit on " + measure + " must be from 0 to 1, as 0.05 or 5%");
  }
  return {std::move(measure), kind, value};
}

Shard shard_of(std::string_view text) {
  const std::size_t slash = std::min(text.find('/'), text.size());
  const auto index = whole_text_as<std::size_t>(text.substr(0, slash));
  const auto count = whole_text_as<std::size_t>(text.substr(std::min(slash + 1, text.size())));
  if (!index || !count) throw CLI::ValidationError("--shard takes I/N, such as 3/8");
  return {*index, *count};
}

}  // namespace

void Parser::add_evaluate_command() {
  Protocol& protocol = request_.protocol;
  CLI::App* evaluating = command("evaluate", evaluate, "Measure error rates on a data set",
                                 "evaluate manifest.csv --split test --report report.html");
  evaluating
      ->add_option("DATASET", request_.names,
                   "A manifest, a folder of people, a public set, a list of trials, or score files")
      ->required();
  add_dataset_options(evaluating);
  add_policy(evaluating);
  add_trial_options(evaluating);
  add_limits(evaluating);

  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    return option(evaluating, name, value, type, help)->group("RESULTS");
  };
  add("--by", protocol.by, "COLUMN", "Also report by this column");
  add("--threshold", protocol.threshold, "SCORE", "Match from this score [by --fmr, or the EER's]");
  add("--prior", protocol.target_prior, "P", "Of a genuine trial, for minDCF [0.01]");
  add("--report", protocol.report, "FILE", "Write a page of plots and tables, as HTML");
  add("--scores", protocol.scores, "FILE", "Write every trial as CSV");
  add("--spoof-scores", protocol.spoof_scores, "FILE", "Write each sample's spoof probability");

  CLI::Option* cache = option(evaluating, "--cache", protocol.cache, "FOLDER",
                              "Keep finished work there, encrypted, and resume from it")
                           ->group("LONG RUNS");
  CLI::Option* shard =
      evaluating
          ->add_option_function<std::string>(
              "--shard", [&protocol](const std::string& text) { protocol.shard = shard_of(text); },
              "Do only this share of the work, from 1/N to N/N")
          ->type_name("I/N")
          ->group("LONG RUNS")
          ->needs(cache);
  option(evaluating, "--merge", protocol.merge, "N", "Report on N finished shards")
      ->group("LONG RUNS")
      ->check(CLI::PositiveNumber)
      ->needs(cache)
      ->excludes(shard);

  CLI::Option* taking_over =
      evaluating
          ->add_flag("--takeovers", request_.takeovers,
                     "Measure monitor on streams where someone else takes over")
          ->needs("--references")
          ->excludes("--scores", "--spoof-scores", "--by", "--virtual-people", "--cross-session",
                     "--closed-set", "--report", "--cache", "--threshold", "--root", "--labels");
  add_idle(evaluating);
  evaluating->get_option("--idle")->needs(taking_over);
}

void Parser::add_trial_options(CLI::App* to) {
  Protocol& protocol = request_.protocol;
  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    return option(to, name, value, type, help)->group("TRIALS");
  };
  add("--references", protocol.references, "N",
      "Enrol each subject's first N samples [compare every pair]")
      ->check(CLI::Range(1UZ, max_references));
  to->add_flag("--cross-session", protocol.cross_session, "Leave out trials within a session")
      ->group("TRIALS");
  to->add_flag("--closed-set", protocol.closed_set,
               "Enrol everyone, and give each probe to the best-scoring person")
      ->group("TRIALS");
  CLI::Option* gluing = add("--virtual-people", protocol.virtual_people, "N",
                            "Glue N people together from the traits of one set or more")
                            ->check(CLI::PositiveNumber);
  add("--seed", protocol.seed, "N", "For that gluing [1]")->needs(gluing);
  add("--root", protocol.root, "FOLDER", "Where a list's samples are [beside it]");
  add("--labels", protocol.labels, "FILE", "A list of trials, to label scores that have no labels");
}

void Parser::add_limits(CLI::App* to) {
  using enum Limit::Kind;
  constexpr const char* group = "LIMITS (0.05 or 5%; the status is 1 if one is missed)";
  const auto add = [&](const char* name, const char* measure, Limit::Kind kind, const char* help) {
    const auto keep = [this, measure, kind](const std::string& text) {
      request_.gates.push_back(limit_of(measure, kind, text));
    };
    to->add_option_function<std::string>(name, keep, help)->type_name("RATE")->group(group);
  };
  add("--max-eer", "eer", at_most, "The equal error rate");
  add("--max-fmr", "fmr", at_most, "False matches at the threshold");
  add("--max-fnmr", "fnmr", at_most, "False non-matches at the threshold");
  add("--max-attacks", "attacks_accepted", at_most, "Forgeries and attacks accepted");
  add("--max-failures", "failure_to_acquire", at_most, "Probes that are unusable");
  add("--min-rank-1", "rank_1", at_least, "Probes whose own person scores best");

  const auto add_any = [&](const char* name, Limit::Kind kind, const char* help) {
    const auto keep = [this, kind](const std::vector<std::string>& texts) {
      for (const std::string& text : texts) {
        const std::size_t equals = text.rfind('=');
        if (equals == std::string::npos) throw CLI::ValidationError(text + " is not MEASURE=VALUE");
        request_.gates.push_back(limit_of(text.substr(0, equals), kind, text.substr(equals + 1)));
      }
    };
    to->add_option_function<std::vector<std::string>>(name, keep, help)
        ->type_name("MEASURE=VALUE")
        ->allow_extra_args(false)
        ->group(group);
  };
  add_any("--max", at_most, "Any measure that --json names, as min_dcf=0.2");
  add_any("--min", at_least, "The same, as auc=0.99");
}

void Parser::check_evaluation() const {
  const Protocol& protocol = request_.protocol;
  if (request_.names.size() > 1 && request_.takeovers) refuse("--takeovers takes one data set");
  if (protocol.report == "-") refuse("--report needs a file");
  if (!request_.gates.empty() && (protocol.shard || request_.takeovers)) {
    refuse("limits do not apply to --shard or --takeovers");
  }
}

}  // namespace ipse::cli
