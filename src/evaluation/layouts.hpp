#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "evaluation/dataset.hpp"

namespace ipse {

/// How a public data set's makers arrange its files.
struct SetLayout {
  /// What a pattern's groups matched, from 1.
  using Groups = std::vector<std::string>;

  /// One kind of file in the set.
  struct Naming {
    std::string_view modality;
    /// A regular expression, in any case, for the end of the path. It spans exactly one more part
    /// of the path than it has slashes, so that the set may be given at any of its levels.
    std::string_view pattern;
    /// Labels an entry that has its file, and that file's stem as its presentation. False for a
    /// file of the set that is no sample.
    bool (*read)(const Groups&, Entry&);
  };

  std::string_view name;
  std::vector<Naming> namings;
  /// For what takes more than one file's name to tell. Gets the entries in natural order.
  void (*finish)(std::vector<Entry>&) = nullptr;
};

std::span<const SetLayout> set_layouts();

}  // namespace ipse
