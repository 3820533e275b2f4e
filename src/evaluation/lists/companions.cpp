#include "evaluation/lists/companions.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "core/fail.hpp"
#include "core/table.hpp"
#include "core/text.hpp"
#include "evaluation/dataset.hpp"
#include "evaluation/folders.hpp"
#include "evaluation/score_files.hpp"

namespace ipse {
namespace {

using ListForm = TrialList::Form;

bool is_present(const fs::path& file) {
  std::error_code ignored;
  return fs::exists(file, ignored);
}

fs::path folder_of_list(const ListPlace& place) {
  return fs::absolute(place.list).parent_path();
}

/// Rows of a name and what follows it. Nothing, if there is no such file.
void for_each_naming(const fs::path& file,
                     const std::function<void(const std::string&, const std::string&)>& visit) {
  if (!is_present(file)) return;
  naming(file.string(), [&] {
    const SecretBytes bytes = read_file(file, largest_manifest);
    for_each_row(plain_text(as_text(bytes)), ' ', [&](const Row& row) {
      if (row.cells.size() < 2) fail(ErrorCode::bad_file, "line {}: only a name", row.line);
      visit(row.cells[0], join(row.cells | std::views::drop(1), " "));
    });
  });
}

using Scripted = std::unordered_map<std::string, std::string>;

Scripted read_wav_scps(const ListPlace& place) {
  Scripted paths;
  for (const fs::path& folder : {folder_of_list(place), place.root}) {
    if (folder.empty()) continue;
    if (is_present(folder / "segments")) {
      fail(ErrorCode::bad_file, "{} cuts recordings into utterances; save each as a file",
           (folder / "segments").string());
    }
    for_each_naming(folder / "wav.scp",
                    [&](const auto& name, const auto& path) { paths.emplace(name, path); });
  }
  return paths;
}

/// Kaldi's relative paths start from where it is run.
fs::path scripted_file(const std::string& name, const std::string& path, const fs::path& root) {
  if (path.ends_with('|')) {
    fail(ErrorCode::bad_file, "wav.scp gives a command for {}, and none is run; give its file",
         name);
  }
  return is_present(root / path) ? root / path : fs::absolute(path);
}

void search_under(const fs::path& root, std::span<const std::string> names,
                  std::span<fs::path> files) {
  const std::vector<std::string> keys = files_under(root);
  const auto last_part = [](std::string_view key) { return key.substr(key.rfind('/') + 1); };
  std::unordered_multimap<std::string_view, const std::string*> by_stem;
  for (const std::string& key : keys) {
    by_stem.emplace(last_part(without_extension(key)), &key);
  }
  for (auto [name, file] : std::views::zip(names, files)) {
    const std::string ending = std::format("/{}", without_extension(name));
    const auto [first, last] = by_stem.equal_range(last_part(ending));
    std::vector<std::string> found;
    for (const std::string* key : std::ranges::subrange(first, last) | std::views::values) {
      if (std::format("/{}", without_extension(*key)).ends_with(ending)) found.push_back(*key);
    }
    const auto is_exact = [&](const std::string& key) { return key.ends_with(name); };
    if (std::ranges::any_of(found, is_exact)) std::erase_if(found, std::not_fn(is_exact));
    if (found.size() > 1) {
      fail(ErrorCode::invalid_argument, "{} may be {} or {}; give the root of the samples", name,
           found[0], found[1]);
    }
    if (!found.empty()) file = root / found[0];
  }
}

}  // namespace

std::map<std::string, std::vector<std::string>> read_enrolments(ListForm form,
                                                                const ListPlace& place) {
  std::map<std::string, std::vector<std::string>> samples;
  if (form == ListForm::kaldi) {
    const bool in_root = !place.root.empty() && is_present(place.root / "utt2spk");
    for_each_naming(
        (in_root ? place.root : folder_of_list(place)) / "utt2spk",
        [&](const auto& name, const auto& speaker) { samples[speaker].push_back(name); });
  }
  if (form != ListForm::asvspoof_trials) return samples;
  for (const fs::path& file : fs::directory_iterator(folder_of_list(place))) {
    const std::string name = file.filename();
    if (!name.ends_with(".trn.txt") || name.contains(".cm.")) continue;
    for_each_naming(file, [&](const auto& speaker, const std::string& names) {
      samples[speaker] = std::ranges::to<std::vector<std::string>>(names | std::views::split(','));
    });
  }
  if (samples.empty()) {
    fail(ErrorCode::bad_file, "no *.trn.txt beside it says what each speaker enrols");
  }
  return samples;
}

std::vector<fs::path> locate_samples(ListForm form, const ListPlace& place,
                                     std::span<const std::string> names) {
  fs::path root = place.root.empty() ? folder_of_list(place) : fs::absolute(place.root);
  // ASVspoof keeps its lists in a folder beside those of its recordings.
  if (place.root.empty() && root.filename().string().contains("protocol")) {
    root = root.parent_path();
  }
  if (!fs::is_directory(root)) fail(ErrorCode::bad_file, "there is no folder {}", root.string());

  const Scripted scripted = form == ListForm::kaldi ? read_wav_scps(place) : Scripted{};
  std::vector<fs::path> files;
  for (const std::string& name : names) {
    const auto path = scripted.find(name);
    files.push_back(path == scripted.end() ? root / name : scripted_file(name, path->second, root));
  }
  if (scripted.empty() && std::ranges::none_of(files, is_present)) search_under(root, names, files);
  return files;
}

}  // namespace ipse
