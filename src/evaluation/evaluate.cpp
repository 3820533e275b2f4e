#include <charconv>
#include <cmath>
#include <limits>
#include <map>
#include <ranges>

#include "auth/policy.hpp"
#include "core/fail.hpp"
#include "core/files.hpp"
#include "core/parallel.hpp"
#include "core/table.hpp"
#include "evaluation/encoding.hpp"
#include "evaluation/protocol.hpp"
#include "evaluation/tally.hpp"

namespace ipse {
namespace {

constexpr std::string_view score_header =
    "bio_ref_subject_id,probe_subject_id,bio_ref_key,probe_key,probe_attack_type,modality,score,"
    "fmr,decision\n";

constexpr Verdict failure_to_acquire{
    .outcome = Outcome::retry, .llr = {std::numeric_limits<double>::quiet_NaN()}, .fmr = 1};

struct Trial {
  std::size_t probe_entry;
  TrialKind kind;
  Verdict verdict;
};

/// The trials of one enrolment, and their lines of the score file.
struct ScoredRow {
  std::vector<Trial> trials;
  std::string csv;
};

void append_number(std::string& text, double value, int digits) {
  std::array<char, 32> buffer{};
  text.append(
      buffer.data(),
      std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::general, digits).ptr);
}

class Scorer {
 public:
  Scorer(const Engine& engine, std::span<const Entry> entries,
         std::span<const std::optional<Template>> templates, const Protocol& protocol,
         const Options& options)
      : engine_(engine),
        entries_(entries),
        templates_(templates),
        protocol_(protocol),
        fmr_(options.fmr.value()),
        probes_(entries.size()) {
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (const auto& one = templates[i]) probes_[i] = engine.probes({&*one, 1});
      cells_.push_back(
          {csv_cell(entries[i].subject), csv_cell(entries[i].key), csv_cell(entries[i].attack)});
    }
  }

  [[nodiscard]] ScoredRow score(const TrialPlan& plan, const TrialPlan::Enrolled& enrolled) const {
    const std::size_t first = enrolled.presentations[0][0];
    const std::vector<References> references = enrol(enrolled);
    ScoredRow row;
    for (std::size_t index = 0; index < plan.probes.size(); ++index) {
      const Presentation& probe = plan.probes[index];
      if (!is_trial(entries_, enrolled, probe, index, protocol_.cross_session)) continue;
      row.trials.push_back(
          {probe[0], kind_of(entries_[first], entries_[probe[0]]), judge(references, probe)});
      if (!protocol_.scores.empty()) append_line(row.csv, plan, first, row.trials.back());
    }
    return row;
  }

 private:
  struct Cells {
    std::string subject;
    std::string key;
    std::string attack;
  };

  static TrialKind kind_of(const Entry& reference, const Entry& probe) {
    if (!probe.attack.empty()) return TrialKind::attack;
    return reference.subject == probe.subject ? TrialKind::genuine : TrialKind::impostor;
  }

  /// From the usable samples. Empty if a trait has none.
  [[nodiscard]] std::vector<References> enrol(const TrialPlan::Enrolled& enrolled) const {
    std::vector<References> references;
    for (std::size_t trait = 0; trait < enrolled.presentations[0].size(); ++trait) {
      std::vector<Template> usable;
      for (const Presentation& presentation : enrolled.presentations) {
        if (const auto& one = templates_[presentation[trait]]) usable.push_back(*one);
      }
      if (usable.empty()) return {};
      references.push_back(engine_.references(usable));
    }
    return references;
  }

  [[nodiscard]] Verdict judge(std::span<const References> references,
                              const Presentation& probe) const {
    std::vector<Evidence> evidence;
    for (const auto& [enrolled, entry] : std::views::zip(references, probe)) {
      if (!probes_[entry].empty()) evidence.push_back(enrolled.compare(probes_[entry]));
    }
    return evidence.size() == probe.size() ? policy_.judge(evidence, fmr_) : failure_to_acquire;
  }

  void append_line(std::string& csv, const TrialPlan& plan, std::size_t first,
                   const Trial& trial) const {
    const Cells& reference = cells_[first];
    const Cells& probe = cells_[trial.probe_entry];
    for (const std::string* cell : {&reference.subject, &probe.subject, &reference.key, &probe.key,
                                    &probe.attack, &plan.modality}) {
      csv.append(*cell).push_back(',');
    }
    append_number(csv, trial.verdict.llr.value, 7);
    csv += ',';
    append_number(csv, trial.verdict.fmr, 4);
    csv.append(",").append(to_string(trial.verdict.outcome)).push_back('\n');
  }

  const Engine& engine_;
  Policy policy_{engine_.pack()};
  std::span<const Entry> entries_;
  std::span<const std::optional<Template>> templates_;
  const Protocol& protocol_;
  double fmr_;
  std::vector<Probes> probes_;
  std::vector<Cells> cells_;
};

/// Scores rows in parallel, a batch at a time, and hands them to `take` in order.
void score_plan(const Scorer& scorer, const TrialPlan& plan, const Options& options,
                const std::function<void(const ScoredRow&)>& take) {
  constexpr std::size_t trials_a_batch = 100'000;
  const std::size_t batch_size = std::max(trials_a_batch / (plan.probes.size() + 1), 16UZ);
  std::size_t done = 0;
  for (const auto batch : plan.enrolled | std::views::chunk(batch_size)) {
    std::vector<ScoredRow> rows(batch.size());
    parallel_for(rows.size(), options.threads,
                 [&](std::size_t i) { rows[i] = scorer.score(plan, batch[i]); });
    for (const ScoredRow& row : rows) {
      take(row);
    }
    done += rows.size();
    if (options.progress) options.progress("scoring " + plan.modality, done, plan.enrolled.size());
  }
}

}  // namespace

Report evaluate(const Dataset& dataset, const Protocol& protocol, const Options& options) {
  check_count("reference", protocol.references, max_references);
  const std::vector<Entry> entries = load_dataset(dataset, {.group_column = protocol.by});
  std::optional<AtomicFile> score_file;
  if (!protocol.scores.empty()) {
    check_not_overwritten(dataset, protocol.scores);
    score_file.emplace(protocol.scores, Access::owner).write(bytes_of(score_header));
  }

  const Engine engine(options);
  EncodedEntries encoded = encode_entries(engine, entries, options);
  const Scorer scorer(engine, entries, encoded.templates, protocol, options);

  std::map<std::string, std::map<std::string, Tally>> tallies;
  for (const TrialPlan& plan : plan_trials(entries, protocol.references)) {
    auto& groups = tallies[plan.modality];
    Tally& all = groups[""];
    score_plan(scorer, plan, options, [&](const ScoredRow& row) {
      if (score_file) score_file->write(bytes_of(row.csv));
      for (const auto& [probe, kind, verdict] : row.trials) {
        const auto score = static_cast<float>(verdict.llr.value);
        const bool accepted = verdict.outcome == Outcome::accept;
        all.add(kind, score, accepted);
        if (!entries[probe].group.empty()) groups[entries[probe].group].add(kind, score, accepted);
      }
    });
  }
  if (score_file) score_file->commit();

  Report report{.samples = entries.size(), .unusable = std::move(encoded.unusable)};
  for (auto& [modality, groups] : tallies) {
    for (auto& [group, tally] : groups) {
      Figures& figures = report.figures.emplace_back(std::move(tally).figures());
      figures.modality = modality;
      figures.group = group;
    }
  }
  return report;
}

}  // namespace ipse
