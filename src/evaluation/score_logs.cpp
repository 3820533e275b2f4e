#include "evaluation/score_logs.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <ranges>
#include <unordered_map>

#include "core/fail.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "evaluation/dataset.hpp"
#include "evaluation/lists/people_finder.hpp"
#include "evaluation/lists/trial_list.hpp"
#include "evaluation/score_files.hpp"
#include "evaluation/score_rows.hpp"

namespace ipse {
namespace {

constexpr std::size_t most_modalities = 32;

/// A list of trials, for scores that have no labels.
class Labels {
 public:
  explicit Labels(const fs::path& file)
      : list_(naming(file.string(),
                     [&] { return read_trial_list(as_text(read_file(file, largest_manifest))); })) {
    for (const TrialList::Line& line : list_.lines) {
      lines_.try_emplace(pair_of(list_.names[line.reference], list_.names[line.probe]), &line);
    }
  }

  void apply(ScoreRow& row) {
    const auto found = lines_.find(pair_of(row.reference_key, row.probe_key));
    if (found == lines_.end()) {
      fail(ErrorCode::bad_file, "line {}: the list of labels has no trial of {} and {}", row.line,
           row.reference_key, row.probe_key);
    }
    found->second.scored = true;
    label(*found->second.line, row);
  }

  /// A system must not gain by leaving hard trials out.
  [[nodiscard]] std::vector<ScoreRow> unscored() const {
    std::vector<ScoreRow> rows;
    for (const TrialList::Line& line : list_.lines) {
      ScoreRow row{.reference_key = list_.names[line.reference],
                   .probe_key = list_.names[line.probe],
                   .score = std::numeric_limits<float>::quiet_NaN()};
      if (lines_.at(pair_of(row.reference_key, row.probe_key)).scored) continue;
      label(line, row);
      rows.push_back(row);
    }
    return rows;
  }

 private:
  struct Listed {
    const TrialList::Line* line;
    bool scored = false;
  };

  static std::string pair_of(std::string_view reference, std::string_view probe) {
    return std::string(without_extension(reference))
        .append(1, '\0')
        .append(without_extension(probe));
  }

  void label(const TrialList::Line& line, ScoreRow& row) const {
    row.genuine = line.kind == TrialKind::genuine;
    row.attack = list_.attacks[line.attack];
  }

  TrialList list_;
  std::unordered_map<std::string, Listed> lines_;
};

class LogBuilder {
 public:
  explicit LogBuilder(double fmr) : fmr_(fmr) {}

  void add(const ScoreRow& row) {
    if (!row.genuine) {
      fail(ErrorCode::bad_file, "line {}: it has no label and no subjects; give a list of labels",
           row.line);
    }
    Trial trial{.reference = side_of(row.reference_subject, row.reference_key, ""),
                .probe = side_of(row.probe_subject, row.probe_key, row.attack),
                .score = row.is_distance ? -row.score : row.score,
                .kind = *row.genuine ? TrialKind::genuine : TrialKind::impostor};
    if (!row.attack.empty()) trial.kind = TrialKind::attack;
    if (!std::isnan(trial.score)) {
      trial.matched = row.fmr.value_or(1) <= fmr_;
      trial.accepted = row.accepted.value_or(false);
      log_.has_matches = log_.has_matches && row.fmr.has_value();
      log_.has_decisions = log_.has_decisions && row.accepted.has_value();
      log_.sides[trial.reference].failed = log_.sides[trial.probe].failed = false;
    }
    has_subjects_ = has_subjects_ && !row.reference_subject.empty() && !row.probe_subject.empty();
    if (!row.group.empty()) put_in_group(log_.sides[trial.probe], row);
    log_.add(trial);
  }

  TrialLog finish() && {
    if (!has_subjects_) find_people();
    log_.shape = shape();
    return std::move(log_);
  }

 private:
  std::uint32_t side_of(std::string_view subject, std::string_view key, std::string_view attack) {
    name_.assign(subject).append(1, '\0').append(key).append(1, '\0').append(attack);
    const std::uint32_t side = names_.number(name_);
    if (side == log_.sides.size()) {
      log_.sides.push_back(
          {std::string(key), log_.people.number(subject), log_.attacks.number(attack), 0, true});
    }
    return side;
  }

  void put_in_group(TrialLog::Side& probe, const ScoreRow& row) {
    if (probe.group == 0) probe.group = log_.groups.number(row.group);
    if (log_.groups[probe.group] == row.group) return;
    fail(ErrorCode::bad_file, "line {}: the probe {} is in two groups, {} and {}", row.line,
         probe.key, log_.groups[probe.group], row.group);
  }

  void find_people() {
    PeopleFinder finder;
    for (const TrialLog::Side& side : log_.sides) {
      finder.add_sample(side.key);
    }
    log_.for_each([&](const Trial& one) {
      finder.add_trial(one.reference, one.probe, one.kind != TrialKind::impostor);
    });
    log_.people = {};
    for (std::uint32_t side = 0; side < log_.sides.size(); ++side) {
      log_.sides[side].person = log_.people.number(finder.person_of(side));
    }
  }

  /// Ranks mean something only if no comparison is missing.
  [[nodiscard]] TrialLog::Shape shape() const {
    constexpr unsigned reference = 1;
    constexpr unsigned probe = 2;
    std::vector<unsigned> roles(log_.sides.size());
    std::size_t trials = 0;
    log_.for_each([&](const Trial& one) {
      if (one.kind == TrialKind::attack) return;
      roles[one.reference] |= reference;
      roles[one.probe] |= probe;
      ++trials;
    });
    const std::size_t both = std::ranges::count(roles, reference | probe);
    const std::size_t references = both + std::ranges::count(roles, reference);
    const std::size_t probes = both + std::ranges::count(roles, probe);
    const std::size_t samples = references + probes - both;
    if (trials == references * probes - both) return TrialLog::Shape::gallery;
    return 2 * trials == samples * (samples - 1) ? TrialLog::Shape::pairs : TrialLog::Shape::list;
  }

  double fmr_;
  TrialLog log_;
  Numbering names_;
  std::string name_;
  bool has_subjects_ = true;
};

}  // namespace

ScoreLogs read_score_logs(const Dataset& file, const Protocol& protocol, FalseMatchRate fmr) {
  std::optional<Labels> labels;
  if (!protocol.labels.empty()) labels.emplace(protocol.labels);
  ScoreLogs read;
  std::map<std::string, LogBuilder> builders;
  const auto add = [&](ScoreRow row) {
    const std::string modality = row.modality.empty() ? file.modality : lowercase(row.modality);
    if (!file.modality.empty() && modality != file.modality) return;
    if (labels) labels->apply(row);
    read.negated = row.is_distance;
    builders.try_emplace(modality, fmr.value()).first->second.add(row);
    if (builders.size() > most_modalities) {
      fail(ErrorCode::bad_file, "line {}: more than {} modalities", row.line, most_modalities);
    }
  };
  naming(file.path.string(), [&] {
    ScoreReader reader(protocol.by);
    for_each_block_of_rows(file.path, [&](std::string_view text) { reader.read(text, add); });
    if (builders.empty()) {
      fail(ErrorCode::bad_file, "it holds no scores{}",
           file.modality.empty() ? "" : " of that modality");
    }
  });

  const std::vector<ScoreRow> unscored = labels ? labels->unscored() : std::vector<ScoreRow>{};
  read.unscored = unscored.size();
  for (auto& [modality, builder] : builders) {
    for (const ScoreRow& row : unscored) {
      builder.add(row);
    }
    read.logs.emplace_back(std::move(builder).finish()).modality = modality;
  }
  return read;
}

}  // namespace ipse
