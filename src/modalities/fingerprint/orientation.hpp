#pragma once

#include "signal/planes.hpp"

namespace ipse::fingerprint {

/// The ridges' normal in each block, as the cosine and sine of twice its angle, which can be
/// averaged. Their length is the coherence, from 0 to 1.
struct Orientation {
  Plane cosine;
  Plane sine;

  /// From 0 to pi, on a grid of this size.
  [[nodiscard]] Plane angles(cv::Size size) const;
};

/// Follows the ridges closely where they are clear, and takes a wider view where they are not.
Orientation estimate_orientation(const Plane& ridges);

}  // namespace ipse::fingerprint
