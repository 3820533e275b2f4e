#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "ipse/evaluation.hpp"

namespace ipse {

enum class TrialKind : std::uint8_t { genuine, impostor, attack };

/// The scores and decisions of a set of trials: four bytes each.
class Tally {
 public:
  void add(TrialKind kind, float score, bool accepted);

  /// Fills in all but the names.
  [[nodiscard]] Figures figures() &&;

 private:
  struct Side {
    std::vector<float> scores;
    std::size_t accepted = 0;
  };

  std::array<Side, 3> sides_;
};

}  // namespace ipse
