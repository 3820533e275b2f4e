#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ipse/export.hpp"

namespace ipse {

/// One figure of an evaluation. docs/evaluation.md defines each.
struct Measure {
  enum class Unit : std::uint8_t { share, number };
  struct Interval {
    double low = 0;
    double high = 0;
  };

  std::string name;     ///< Stable, such as "eer" or "rank_1".
  std::string label{};  ///< For people, as is `topic`; the wording may change.
  std::string topic{};
  Unit unit = Unit::share;
  std::size_t trials = 0;              ///< How many it rests on; of two kinds, the fewer.
  std::optional<double> value{};       ///< Absent where the trials are too few to count it.
  std::optional<Interval> interval{};  ///< 95%, from resampling people. Absent for under five.
  bool rough = false;                  ///< An error rate that rests on fewer than 30 errors.
};

/// Rates are shares from 0 to 1, absent where there are too few trials to count them.
/// A sample that could not be used counts as a non-match.
struct Figures {
  struct OperatingPoint {
    double fmr = 0;
    double fnmr = 0;
  };

  std::string modality;  ///< A trait; "fused"; or for virtual people's traits together, "virtual".
  std::string group{};   ///< The probes' value in the `by` column; empty for all trials.
  std::size_t genuine_trials = 0;
  std::size_t impostor_trials = 0;
  std::size_t attack_trials = 0;  ///< Forgeries and other attacks.
  std::optional<double> eer{};
  std::optional<double> attack_eer{};
  std::vector<OperatingPoint> fnmr_at{};
  // Whole decisions, as `verify` takes them at `Options::fmr`.
  std::optional<double> genuine_refused{};
  std::optional<double> impostors_accepted{};
  std::optional<double> attacks_accepted{};

  std::string system{};    ///< What tables call it: the modality, or a score file's name.
  std::size_t people = 0;  ///< Who gave probes.
  /// The score from which a trial is a match. Absent where its claimed false match rate decides.
  std::optional<double> threshold{};
  std::vector<Measure> measures{};  ///< Those above, and all the rest.

  /// Null if these trials have no such measure.
  [[nodiscard]] const Measure* find(std::string_view name) const {
    for (const Measure& measure : measures) {
      if (measure.name == name) return &measure;
    }
    return nullptr;
  }
};

/// What the spoof checks made of the samples of one label, in the terms of ISO/IEC 30107-3.
struct SpoofFigures {
  std::string modality{};
  std::string label{};
  std::size_t samples = 0;
  std::size_t assessed = 0;
  /// Over `assessed`, this is the BPCER of genuine samples, and one less the APCER of attacks.
  std::size_t suspect = 0;
  std::optional<double> eer{};  ///< Against the genuine samples.
  std::optional<double>
      accepted{};  ///< The IAPAR: whole decisions on attacks against their targets.
  std::optional<double> bpcer{};
  std::optional<double> apcer{};
};

/// Friedman's test of whether systems differ. Each person ranks them by their own errors, at each
/// system's equal error point.
struct FriedmanTest {
  std::vector<std::string> systems{};
  std::vector<double> mean_ranks{};  ///< 1 is best.
  std::size_t people = 0;
  double statistic = 0;  ///< Chi-squared, corrected for ties.
  double p_value = 1;
};

struct Report {
  std::size_t samples = 0;
  std::vector<std::string> unusable{};  ///< A message for each sample that gave no template.
  std::vector<Figures> figures{};       ///< None from a shard.
  std::size_t virtual_people = 0;       ///< If not 0, every figure is of these.
  std::vector<std::string> fusers{};    ///< Those that scored a trial.
  std::vector<SpoofFigures> spoof{};
  std::vector<std::string> notes{};  ///< What was measured, and what to beware of.
  std::vector<FriedmanTest> comparisons{};
  std::size_t cached_samples = 0;  ///< Those that `Protocol::cache` had already.
};

/// A bound on a `Measure`.
struct Limit {
  enum class Kind : std::uint8_t { at_most, at_least };

  std::string measure;
  Kind kind = Kind::at_most;
  double value = 0;
};

/// A message for each limit that a system misses, over all its trials. A limit is also missed if
/// the measure is absent, or if the trials are too few to show one error at that rate.
IPSE_API std::vector<std::string> missed_limits(const Report& report,
                                                const std::vector<Limit>& limits);

/// Part of a report, worded for people. The first row names the columns, and a row of one cell
/// heads those below it.
struct ReportTable {
  struct Cell {
    std::string text;
    std::string interval{};
    bool rough = false;
  };

  std::vector<std::vector<Cell>> rows{};
  std::string remark{};
};

IPSE_API std::vector<ReportTable> tables_of(const Report& report);

}  // namespace ipse
