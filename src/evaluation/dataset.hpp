#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "ipse/evaluation.hpp"
#include "ipse/sample.hpp"

namespace ipse {

inline constexpr std::size_t largest_manifest = 256 * megabyte;

struct Entry {
  std::string key;  ///< The path as the manifest spells it.
  std::filesystem::path file;
  std::string subject;
  std::string modality;
  std::string session{};
  std::string attack{};        ///< The label, unless that is "genuine".
  std::string presentation{};  ///< Shared by a subject's samples that were captured together.
  std::string group{};
  std::optional<double> dpi{};
  bool from_video = false;  ///< A video gives an entry for each of its traits, one after another.
  bool validating = false;  ///< Its split is "validation".
  std::string split{};      ///< As `Table::normalise` spells it. Empty if the set has no splits.

  /// A set that names no people gives each sample a subject that says so.
  [[nodiscard]] bool is_of_no_one() const { return subject.starts_with("no one: "); }
  [[nodiscard]] Sample sample() const { return Sample::from_file(modality, file).with_dpi(dpi); }
};

struct Selection {
  std::string group_column{};
  std::string split_if_any{};    ///< Kept if the data set names no split, but its rows have them.
  bool with_validation = false;  ///< The split "validation" is kept beside that.
  bool with_missing_files = false;
  bool with_splits = false;  ///< A public set gives its splits, even if its folders are its people.
};

/// The chosen rows, in the manifest's order or a folder's natural order. Throws, naming the line,
/// for a row that is incomplete or whose file is missing, and if no row is chosen.
std::vector<Entry> load_dataset(const Dataset& dataset, const Selection& selection = {});

std::map<std::string, std::vector<Entry>> by_trait(std::vector<Entry> entries);

/// Whether a file that starts so is a manifest.
bool is_manifest(std::string_view start);

/// A folder's manifest if it has one, or else the path itself.
std::filesystem::path source_of(const Dataset& dataset);

/// Throws if `output` is the data set's own manifest.
void check_not_overwritten(const Dataset& dataset, const std::filesystem::path& output);

}  // namespace ipse
