#include "evaluation/folders.hpp"

#include <algorithm>
#include <cstring>
#include <ranges>
#include <regex>
#include <set>
#include <unordered_set>

#include "core/fail.hpp"
#include "core/files.hpp"
#include "core/table.hpp"
#include "core/text.hpp"
#include "evaluation/layouts.hpp"

namespace ipse {
namespace {

/// Hidden files, and those that desktops leave beside pictures.
bool is_clutter(const fs::path& file) {
  const std::string name = lowercase(file.filename().string());
  return name.starts_with('.') || name == "thumbs.db" || name == "desktop.ini" ||
         name == "__macosx";
}

/// Empty for a file in no sub-folder.
std::string sub_folder_of(const std::string& key) {
  return key.contains('/') ? key.substr(0, key.find('/')) : "";
}

bool needs_columns(const Dataset& dataset, const Selection& selection) {
  return !dataset.split.empty() || !selection.group_column.empty();
}

std::vector<Entry> people_by_sub_folder(const std::vector<std::string>& keys,
                                        const Dataset& dataset, const Selection& selection) {
  if (dataset.modality.empty()) {
    fail(ErrorCode::invalid_argument,
         "a folder with no manifest.csv, and in no public set's layout, needs its modality given");
  }
  if (needs_columns(dataset, selection)) {
    fail(ErrorCode::invalid_argument, "only a manifest or a public set has splits and columns");
  }
  const fs::path root = fs::absolute(dataset.path);
  std::vector<Entry> entries;
  for (const std::string& key : keys) {
    if (!key.contains('/')) continue;
    entries.push_back({.key = key,
                       .file = root / key,
                       .subject = sub_folder_of(key),
                       .modality = dataset.modality});
  }
  return entries;
}

/// A layout's pattern, ready to be tried on paths.
class PathEnd {
 public:
  explicit PathEnd(std::string_view pattern)
      : parts_(std::ranges::count(pattern, '/') + 1),
        regex_(pattern.begin(), pattern.end(), std::regex::icase) {}

  [[nodiscard]] std::optional<SetLayout::Groups> match(const std::string& path) const {
    auto start = path.rbegin();
    for (auto left = parts_; start != path.rend(); ++start) {
      if (*start == '/' && --left == 0) break;
    }
    std::smatch groups;
    if (!std::regex_match(start.base(), path.end(), groups, regex_)) return std::nullopt;
    return SetLayout::Groups(groups.begin(), groups.end());
  }

 private:
  std::ptrdiff_t parts_;
  std::regex regex_;
};

/// What one layout makes of a folder's files.
class SetReading {
 public:
  SetReading(const SetLayout& layout, const fs::path& folder, const std::vector<std::string>& keys)
      : layout_(&layout) {
    const std::string root = (fs::absolute(folder) / "").lexically_normal();
    const std::vector<PathEnd> ends(std::from_range,
                                    layout.namings | std::views::transform([](const auto& naming) {
                                      return PathEnd(naming.pattern);
                                    }));
    std::vector<const std::string*> others;
    for (const std::string& key : keys) {
      if (!take(key, root + key, ends)) others.push_back(&key);
    }
    if (fitting_ == 0) return;
    // Notes and lists may lie anywhere, but not files like the samples.
    extensions_.erase("");
    std::erase_if(others, [&](auto* key) { return !extensions_.contains(extension_of(*key)); });
    strays_ = others.size();
    if (strays_ > 0) first_stray_ = *others.front();
  }

  [[nodiscard]] std::string_view name() const { return layout_->name; }
  [[nodiscard]] bool fits_most() const { return fitting_ > strays_; }

  [[nodiscard]] bool has(std::string_view modality) const {
    return std::ranges::contains(layout_->namings, modality, &SetLayout::Naming::modality);
  }

  /// Whether each sub-folder holds just one subject's genuine samples of that modality. If the set
  /// has no such modality, the files' names only happen to fit, and say nothing.
  [[nodiscard]] bool is_by_sub_folder(std::string_view modality) const {
    const auto in_own_folder = [](const Entry& entry) {
      return !entry.subject.empty() && entry.subject == sub_folder_of(entry.key);
    };
    const auto plain = [&](const Entry& entry) {
      return entry.attack.empty() && entry.modality == modality;
    };
    return std::ranges::all_of(entries_, in_own_folder) &&
           (!has(modality) ||
            (entries_.size() == fitting_ && std::ranges::all_of(entries_, plain)));
  }

  [[nodiscard]] std::vector<Entry> samples() && {
    if (strays_ > 0) {
      fail(ErrorCode::bad_file, "{} is not named as the rest are; move it out, or write a manifest",
           first_stray_);
    }
    if (layout_->finish != nullptr && !entries_.empty()) layout_->finish(entries_);
    // A capture in two formats or sizes would be a trial against itself.
    std::unordered_set<std::string> captures;
    std::erase_if(entries_, [&](const Entry& entry) {
      const std::array parts{entry.subject, entry.modality, entry.session, entry.presentation};
      return !captures.insert(join(parts, "/")).second;
    });
    return std::move(entries_);
  }

 private:
  static std::string extension_of(const std::string& key) {
    return lowercase(fs::path(key).extension().string());
  }

  bool take(const std::string& key, const std::string& path, std::span<const PathEnd> ends) {
    for (const auto& [naming, end] : std::views::zip(layout_->namings, ends)) {
      const auto groups = end.match(path);
      if (!groups) continue;
      Entry entry{
          .key = key, .file = path, .subject = "", .modality = std::string(naming.modality)};
      entry.presentation = entry.file.stem();
      if (naming.read(*groups, entry)) entries_.push_back(std::move(entry));
      extensions_.insert(extension_of(key));
      ++fitting_;
      return true;
    }
    return false;
  }

  const SetLayout* layout_;
  std::vector<Entry> entries_;
  std::set<std::string> extensions_;
  std::size_t fitting_ = 0;
  std::size_t strays_ = 0;
  std::string first_stray_;
};

/// Absent if the folder is to be read by its sub-folders.
std::optional<SetReading> public_set_in(const std::vector<std::string>& keys,
                                        const Dataset& dataset, const Selection& selection) {
  std::vector<SetReading> sets;
  for (const SetLayout& layout : set_layouts()) {
    SetReading reading(layout, dataset.path, keys);
    if (reading.fits_most()) sets.push_back(std::move(reading));
  }
  if (sets.empty()) return std::nullopt;
  if (!dataset.modality.empty()) {
    const auto plain = [&](const SetReading& set) {
      return set.is_by_sub_folder(dataset.modality);
    };
    if (!needs_columns(dataset, selection) && std::ranges::all_of(sets, plain)) return std::nullopt;
    const std::string_view first = sets[0].name();
    std::erase_if(sets, [&](const SetReading& set) { return !set.has(dataset.modality); });
    if (sets.empty()) {
      fail(ErrorCode::invalid_argument, "it is laid out as {}, whose modality is not {}", first,
           dataset.modality);
    }
  }
  if (sets.size() > 1) {
    fail(ErrorCode::invalid_argument, "it holds both {} and {}; give each one's own folder",
         sets[0].name(), sets[1].name());
  }
  return std::move(sets[0]);
}

/// As a manifest of the set would have it.
std::string value_in_column(const Entry& entry, const std::string& column) {
  const std::string name = Table::normalise(column);
  if (name == "subject") return entry.subject;
  if (name == "modality") return entry.modality;
  if (name == "session") return entry.session;
  if (name == "label") return entry.attack.empty() ? "genuine" : entry.attack;
  if (name == "split") return entry.split;
  if (name == "presentation") return entry.presentation;
  fail(ErrorCode::bad_file, "it has no column \"{}\"", column);
}

}  // namespace

std::vector<std::string> files_under(const fs::path& folder) {
  std::vector<std::string> keys;
  constexpr auto follow = fs::directory_options::follow_directory_symlink;
  for (fs::recursive_directory_iterator item(folder, follow); item != end(item); ++item) {
    if (is_clutter(*item)) {
      item.disable_recursion_pending();
    } else if (item->is_regular_file()) {
      keys.push_back(item->path().lexically_relative(folder));
    }
  }
  std::ranges::sort(keys, [](const std::string& a, const std::string& b) {
    return strverscmp(a.c_str(), b.c_str()) < 0;
  });
  return keys;
}

std::vector<Entry> folder_entries(const Dataset& dataset, const Selection& selection) {
  const std::vector<std::string> keys = files_under(dataset.path);
  std::optional<SetReading> set = public_set_in(keys, dataset, selection);
  if (!set) return people_by_sub_folder(keys, dataset, selection);

  std::vector<Entry> entries =
      naming(std::format("read as {}", set->name()), [&] { return std::move(*set).samples(); });
  if (!dataset.modality.empty()) {
    std::erase_if(entries, [&](const Entry& entry) { return entry.modality != dataset.modality; });
  }
  if (selection.group_column.empty()) return entries;
  for (Entry& entry : entries) {
    entry.group = value_in_column(entry, selection.group_column);
  }
  return entries;
}

}  // namespace ipse
