#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "evaluation/dataset.hpp"

namespace ipse {

inline constexpr std::size_t most_virtual_people = 10'000;

/// Virtual people who share no real person's trait, and so may meet as impostors.
struct VirtualGroup {
  std::vector<Entry> entries;
  std::vector<std::size_t> origins;  ///< For each entry, its place among all the sets' entries.
  std::size_t people = 0;
};

/// Gives each virtual person one real subject's samples of every trait in the sets, by the
/// protocol's seed. Where a trait has too few subjects, they are dealt again into further groups.
/// For a closed set they are what `close_set` gave; all their samples are kept, and a group is as
/// large as the subjects allow.
std::vector<VirtualGroup> glue_people(std::span<const std::vector<Entry>> sets,
                                      const Protocol& protocol);

}  // namespace ipse
