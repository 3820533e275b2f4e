#pragma once

#include <vector>

#include "evaluation/dataset.hpp"

namespace ipse {

/// The samples, of every split, of a folder in one of `set_layouts` or with one sub-folder a
/// person. Given a modality, the second reading stands wherever the two agree on who is who.
std::vector<Entry> folder_entries(const Dataset& dataset, const Selection& selection);

/// Relative to the folder, in natural order, less hidden files.
std::vector<std::string> files_under(const std::filesystem::path& folder);

}  // namespace ipse
