#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "ipse/export.hpp"
#include "ipse/figures.hpp"
#include "ipse/options.hpp"

namespace ipse {

/// Labelled samples: a manifest, or a folder with one sub-folder a person. `evaluate` also takes a
/// list of trials (LFW, VoxCeleb, Kaldi or ASVspoof) or a score file.
struct Dataset {
  std::filesystem::path path;
  std::string modality{};       ///< Keeps only this trait, and names it where the set does not.
  std::string split{};          ///< Keeps only the rows of this split.
  std::optional<double> dpi{};  ///< For every sample, as in `Sample::with_dpi`.
};

/// One share of a run's work.
struct Shard {
  std::size_t index = 1;  ///< From 1 to `count`.
  std::size_t count = 1;
};

struct Protocol {
  /// How many of each subject's first genuine samples are enrolled. 0 compares every pair.
  std::size_t references = 0;
  bool cross_session = false;      ///< Leaves out trials within one session.
  std::string by{};                ///< A manifest column: also reports each of its values.
  std::filesystem::path scores{};  ///< Where to write every trial, as CSV.
  double risk = 0;                 ///< As in `Context`.
  /// Glues this many people together from unrelated people's traits, and scores those instead.
  std::size_t virtual_people = 0;
  std::uint64_t seed = 1;  ///< For that gluing.
  std::filesystem::path
      spoof_scores{};  ///< Where to write each sample's spoof probability, as CSV.

  /// Enrols everyone who is probed, and gives each probe to the best-scoring person. References
  /// come from the split "train" if people are in it and in "test"; else they are each person's
  /// first `references`, or for 0 up to `max_references` of their first 80%.
  bool closed_set = false;
  std::filesystem::path root{};    ///< Where a list's samples are, if not beside it.
  std::filesystem::path labels{};  ///< A list of trials, for a score file that has no labels.
  /// The score from which a trial is a match. By default its claimed false match rate decides, or
  /// for scores that have none, the threshold of the EER.
  std::optional<double> threshold{};
  double target_prior = 0.01;      ///< For minDCF.
  std::filesystem::path report{};  ///< Where to write a page of plots and tables, as HTML.

  /// A folder that keeps templates and scores, sealed with `Options::keys`, for a run to resume.
  std::filesystem::path cache{};
  std::optional<Shard> shard{};  ///< Only puts this share of the work into the cache.
  /// Takes the work of this many shards from the cache, and throws if any is missing.
  std::size_t merge = 0;
};

/// Scores a data set with what `verify` computes. Fits nothing, and needs no store, nor keys but
/// for a cache.
IPSE_API Report evaluate(const Dataset& dataset, const Protocol& protocol = {},
                         const Options& options = {});
/// The same for `Protocol::virtual_people`, who may be glued together from several sets.
IPSE_API Report evaluate_virtual(const std::vector<Dataset>& datasets, const Protocol& protocol,
                                 const Options& options = {});
/// The figures of score files side by side, and whether they differ. One file is read at a time.
IPSE_API Report evaluate_scores(const std::vector<Dataset>& files, const Protocol& protocol = {},
                                const Options& options = {});

struct CalibrationOptions {
  std::filesystem::path output;  ///< The pack to write.
  /// Also learn which directions of an embedding a poor sample moves it in. This takes some
  /// hundreds of people from several sources.
  bool fit_projection = false;
  bool force = false;  ///< Takes the new fit without checking it against the old.
};

/// How a pack did with one reference, on people whom the new fit had not seen. Rates are shares.
struct HeldOutFigures {
  double eer = 0;
  double cllr = 0;  ///< In bits: 0 is perfect, and 1 is no use.
  double genuine_refused = 0;
  double impostors_accepted = 0;
  /// Impostors whose claimed false match rate is 1% or less. It should be no more than that.
  double impostors_at_one_percent = 0;
  std::optional<double> forgeries_accepted{};
};

struct CalibrationCheck {
  HeldOutFigures before{};
  HeldOutFigures after{};
  bool kept_old = false;  ///< The new fit was worse, so the pack that was written has the old.
};

struct CalibrationSummary {
  std::string trait;  ///< Or "fused".
  int references = 0;
  std::size_t genuine_trials = 0;
  std::size_t impostor_trials = 0;
  std::size_t forgery_trials = 0;
  std::optional<CalibrationCheck> check{};  ///< Only for one reference.
};

/// Fits LLRs and false match rates for the traits in the data sets, and with 24 people of two
/// traits or more their fusion. Writes `options.pack` with those replaced, unless they do worse on
/// people held out. A set's `train` split is used, unless it has no splits or names another. The
/// rates claimed are those of the hardest set. Stored records stay valid.
IPSE_API std::vector<CalibrationSummary> calibrate(const std::vector<Dataset>& datasets,
                                                   const CalibrationOptions& calibration,
                                                   const Options& options = {});

}  // namespace ipse
