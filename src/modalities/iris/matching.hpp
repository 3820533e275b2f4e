#pragma once

#include <vector>

#include "modalities/iris/code.hpp"

namespace ipse::iris {

/// A code with columns repeated at both ends, so that turning it is only an offset.
class Turnable {
 public:
  explicit Turnable(const Code& code);

  /// Agreeing bits less differing bits at the best turn, in standard deviations of what two such
  /// codes give by chance. So a small overlap, or a blurred iris whose bits repeat, cannot score
  /// highly. Each sector may slip a little, at a price, as no boundary is found twice in just the
  /// same place.
  friend float match(const Turnable& a, const Turnable& b);

 private:
  Code wrapped_;
  std::vector<float> echoes_;  ///< How its bits correlate with their neighbours, at each offset.
};

float match(const Turnable& a, const Turnable& b);

}  // namespace ipse::iris
