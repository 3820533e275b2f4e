#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "evaluation/lists/trial_list.hpp"

/// What lies beside a list of trials: who is enrolled with what, and where the samples are.
namespace ipse {

struct ListPlace {
  fs::path list;
  fs::path root;  ///< Empty unless the user gave it.
};

/// Each speaker's samples, from Kaldi's utt2spk or ASVspoof's *.trn.txt.
std::map<std::string, std::vector<std::string>> read_enrolments(TrialList::Form form,
                                                                const ListPlace& place);

/// A file for each name, which may not exist: from Kaldi's wav.scp, or under the root. If no name
/// is a path from there, names may lack their first folders and differ in their extension.
std::vector<fs::path> locate_samples(TrialList::Form form, const ListPlace& place,
                                     std::span<const std::string> names);

}  // namespace ipse
