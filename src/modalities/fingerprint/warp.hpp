#pragma once

#include <span>
#include <vector>

#include "modalities/fingerprint/consolidation.hpp"

namespace ipse::fingerprint {

/// Where places of one print land in the other, and how they turn on the way.
struct Moved {
  Points places;
  Points turns;            ///< Their length is the local stretch.
  Secret<float> sureness;  ///< Near 0 far from every pair.
};

/// Carries one print onto the other, as skin gives: each place follows the turn, stretch and shift
/// that best fit the pairs near it (moving least squares; Schaefer, McPhail and Warren, 2006).
class Warp {
 public:
  /// `pairs` must not be empty.
  Warp(const Layout& a, const Layout& b, std::span<const Pair> pairs);

  [[nodiscard]] Warp inverse() const;
  [[nodiscard]] Moved operator()(const Points& places) const;

  struct Anchor {
    Point from;
    Point to;
    Point turn;
    float weight;
  };

 private:
  Secret<Anchor> anchors_;
};

}  // namespace ipse::fingerprint
