#include "evaluation/dataset.hpp"

#include <algorithm>
#include <set>

#include "core/fail.hpp"
#include "core/files.hpp"
#include "core/table.hpp"
#include "core/text.hpp"
#include "evaluation/folders.hpp"
#include "modalities/trait.hpp"

namespace ipse {
namespace {

std::string attack_of(std::string_view label) {
  std::string lower = lowercase(label);
  if (lower.empty() || lower == "genuine") return {};
  if (lower == "forgery" || lower.starts_with("attack")) return lower;
  fail(ErrorCode::bad_file, "the label \"{}\" is not genuine, forgery or attack-KIND", label);
}

/// A spreadsheet shortens long numbers, as to 1.23457E+11, which makes several people one.
void check_no_digits_lost(std::string subject) {
  std::ranges::replace(subject, ',', '.');
  if (!subject.contains("E+") || !parse_number(subject)) return;
  fail(ErrorCode::bad_file, "the subject {} has lost digits; format that column as text", subject);
}

void check_modality(const std::string& modality) {
  if (modality != video_source) std::ignore = trait_entry(modality);
}

std::vector<Entry> with_videos_parted(const std::vector<Entry>& entries) {
  std::vector<Entry> parted;
  for (const Entry& entry : entries) {
    if (entry.modality != video_source) parted.push_back(entry);
    for (const TraitEntry& trait : trait_registry()) {
      if (entry.modality != video_source || !trait.in_video) continue;
      Entry& part = parted.emplace_back(entry);
      part.modality = trait.info.name;
      part.presentation = entry.key;
      part.from_video = true;
    }
  }
  return parted;
}

/// Which splits are wanted of a data set.
class SplitChoice {
 public:
  SplitChoice() = default;
  SplitChoice(const Dataset& dataset, const Selection& selection, bool has_splits)
      : wanted_(Table::normalise(dataset.split.empty() && has_splits ? selection.split_if_any
                                                                     : dataset.split)),
        with_validation_(selection.with_validation) {
    if (!wanted_.empty() && !has_splits) fail(ErrorCode::bad_file, "it has no split column");
  }

  [[nodiscard]] bool validates(std::string_view split) const {
    return with_validation_ && split == "validation";
  }
  [[nodiscard]] bool keeps(std::string_view split) const {
    return wanted_.empty() || split == wanted_ || validates(split);
  }

 private:
  std::string wanted_;
  bool with_validation_ = false;
};

std::vector<Entry> chosen_in_folder(const Dataset& dataset, const Selection& selection) {
  std::vector<Entry> entries = folder_entries(dataset, selection);
  const bool has_splits =
      std::ranges::any_of(entries, [](const Entry& entry) { return !entry.split.empty(); });
  const SplitChoice splits(dataset, selection, has_splits);
  for (Entry& entry : entries) {
    entry.split = Table::normalise(entry.split);
    entry.validating = splits.validates(entry.split);
  }
  std::erase_if(entries, [&](const Entry& entry) { return !splits.keeps(entry.split); });
  return entries;
}

std::optional<Table> manifest_table(std::string_view text, decltype(Table::parse) read) {
  return read(plain_text(text), {{"path"}, {"subject"}});
}

class Manifest {
 public:
  Manifest(const fs::path& file, const Dataset& dataset, const Selection& selection)
      : folder_(file.parent_path()),
        table_(read_table(file)),
        dataset_(dataset),
        with_missing_files_(selection.with_missing_files) {
    if (table_.rows().empty()) fail(ErrorCode::bad_file, "it has a header, but no rows");
    if (!modality_ && dataset.modality.empty()) {
      fail(ErrorCode::bad_file, "it has no modality column, so the modality must be given");
    }
    if (!selection.group_column.empty()) {
      group_ = table_.column({Table::normalise(selection.group_column)});
      if (!group_) fail(ErrorCode::bad_file, "it has no column \"{}\"", selection.group_column);
    }
    const bool has_splits = std::ranges::any_of(
        table_.rows(), [&](const Row& row) { return !row.cell(split_).empty(); });
    splits_ = {dataset, selection, has_splits};
  }

  [[nodiscard]] std::vector<Entry> entries() const {
    std::vector<Entry> chosen;
    std::set<std::pair<std::string, std::string>> seen;
    for (const Row& row : table_.rows()) {
      const std::string modality =
          row.cell(modality_).empty() ? dataset_.modality : lowercase(row.cell(modality_));
      if (!dataset_.modality.empty() && modality != dataset_.modality) continue;
      const std::string split = Table::normalise(row.cell(split_));
      if (!splits_.keeps(split)) continue;
      naming(std::format("line {}", row.line), [&] {
        chosen.push_back(entry(row, modality));
        chosen.back().validating = splits_.validates(split);
        chosen.back().split = split;
        if (!seen.emplace(chosen.back().key, chosen.back().subject).second) {
          fail(ErrorCode::bad_file, "{} is listed twice", chosen.back().key);
        }
      });
    }
    if (chosen.empty()) {
      fail(ErrorCode::bad_file, "it holds no samples of that split and modality{}{}",
           values_in(split_, "splits"), values_in(modality_, "modalities"));
    }
    return chosen;
  }

 private:
  [[nodiscard]] std::string values_in(std::optional<std::size_t> column, const char* name) const {
    std::set<std::string_view> values;
    for (const Row& row : table_.rows()) {
      if (!row.cell(column).empty()) values.insert(row.cell(column));
    }
    return values.empty() ? "" : std::format("; its {} are {:.200}", name, join(values));
  }

  static Table read_table(const fs::path& file) {
    auto table = manifest_table(as_text(read_file(file, largest_manifest)), Table::parse);
    if (!table) {
      fail(ErrorCode::bad_file, "not a manifest: no row names the columns path and subject");
    }
    return std::move(*table);
  }

  [[nodiscard]] Entry entry(const Row& row, const std::string& modality) const {
    check_modality(modality);
    Entry entry{.key = std::string(row.cell(path_)),
                .file = locate(row.cell(path_)),
                .subject = std::string(row.cell(subject_)),
                .modality = modality,
                .session = std::string(row.cell(session_)),
                .attack = attack_of(row.cell(label_)),
                .presentation = std::string(row.cell(presentation_)),
                .group = std::string(row.cell(group_))};
    if (entry.subject.empty()) {
      if (!entry.attack.starts_with("attack")) fail(ErrorCode::bad_file, "the subject is missing");
      entry.subject = "no one: " + entry.key;
    }
    check_no_digits_lost(entry.subject);
    if (entry.presentation.empty()) entry.presentation = entry.file.stem();
    return entry;
  }

  [[nodiscard]] fs::path locate(std::string_view key) const {
    if (key.empty()) fail(ErrorCode::bad_file, "the path is missing");
    std::string from_windows(key);
    std::ranges::replace(from_windows, '\\', '/');
    for (const fs::path& file : {folder_ / key, folder_ / from_windows}) {
      std::error_code ignored;
      if (fs::is_regular_file(file, ignored)) return fs::absolute(file);
    }
    if (with_missing_files_) return fs::absolute(folder_ / key);
    fail(ErrorCode::bad_file, "there is no file {}", (folder_ / key).string());
  }

  fs::path folder_;
  Table table_;
  const Dataset& dataset_;
  bool with_missing_files_;
  SplitChoice splits_;
  using Column = std::optional<std::size_t>;
  Column path_ = table_.column({"path"});
  Column subject_ = table_.column({"subject"});
  Column modality_ = table_.column({"modality"});
  Column session_ = table_.column({"session"});
  Column label_ = table_.column({"label"});
  Column split_ = table_.column({"split"});
  Column presentation_ = table_.column({"presentation"});
  Column group_;
};

}  // namespace

bool is_manifest(std::string_view start) {
  return manifest_table(start, Table::header_of).has_value();
}

fs::path source_of(const Dataset& dataset) {
  std::error_code ignored;
  const fs::path manifest = dataset.path / "manifest.csv";
  return fs::exists(manifest, ignored) ? manifest : dataset.path;
}

std::vector<Entry> load_dataset(const Dataset& dataset, const Selection& selection) try {
  if (!dataset.modality.empty()) check_modality(dataset.modality);
  const fs::path source = source_of(dataset);
  return naming(source.string(), [&] {
    std::vector<Entry> entries = fs::is_directory(source)
                                     ? chosen_in_folder(dataset, selection)
                                     : Manifest(source, dataset, selection).entries();
    if (entries.empty()) {
      fail(ErrorCode::bad_file, "it holds no samples of that split and modality");
    }
    for (Entry& entry : entries) {
      entry.dpi = dataset.dpi;
    }
    return with_videos_parted(entries);
  });
} catch (const fs::filesystem_error& error) {
  fail(ErrorCode::bad_file, "{}: {}", dataset.path.string(), error.code().message());
}

std::map<std::string, std::vector<Entry>> by_trait(std::vector<Entry> entries) {
  std::map<std::string, std::vector<Entry>> parted;
  for (Entry& entry : entries) {
    parted[entry.modality].push_back(std::move(entry));
  }
  return parted;
}

void check_not_overwritten(const Dataset& dataset, const fs::path& output) {
  std::error_code ignored;
  if (fs::equivalent(output, source_of(dataset), ignored)) {
    fail(ErrorCode::invalid_argument, "{} is the data set, and would be overwritten",
         output.string());
  }
}

}  // namespace ipse
