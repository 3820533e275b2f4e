#include "evaluation/folders.hpp"

#include <algorithm>
#include <cstring>

#include "core/fail.hpp"
#include "core/files.hpp"
#include "core/text.hpp"

namespace ipse {
namespace {

/// Hidden files, and those that desktops leave beside pictures.
bool is_clutter(const fs::path& file) {
  const std::string name = lowercase(file.filename().string());
  return name.starts_with('.') || name == "thumbs.db" || name == "desktop.ini" ||
         name == "__macosx";
}

}  // namespace

std::vector<Entry> folder_entries(const Dataset& dataset, const Selection& selection) {
  if (dataset.modality.empty()) {
    fail(ErrorCode::invalid_argument, "a folder with no manifest.csv needs its modality given");
  }
  if (!dataset.split.empty() || !selection.group_column.empty()) {
    fail(ErrorCode::invalid_argument, "only a manifest has splits and columns");
  }
  std::vector<Entry> entries;
  constexpr auto follow = fs::directory_options::follow_directory_symlink;
  for (fs::recursive_directory_iterator item(dataset.path, follow); item != end(item); ++item) {
    if (is_clutter(*item)) {
      item.disable_recursion_pending();
    } else if (item.depth() > 0 && item->is_regular_file()) {
      const fs::path relative = item->path().lexically_relative(dataset.path);
      entries.push_back({.key = relative,
                         .file = fs::absolute(*item),
                         .subject = *relative.begin(),
                         .modality = dataset.modality});
    }
  }
  std::ranges::sort(entries, [](const Entry& a, const Entry& b) {
    return strverscmp(a.key.c_str(), b.key.c_str()) < 0;
  });
  return entries;
}

}  // namespace ipse
