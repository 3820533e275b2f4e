#pragma once

#include "signal/planes.hpp"

namespace ipse::fingerprint {

/// The ridges as a complex wave. Its real part is the enhanced print. Its phase grows along the
/// normal, so where the normal's angle wraps from pi to 0, the wave turns into its conjugate.
struct Wave {
  static constexpr int stride = 2;  ///< Pixels between samples.

  Plane real;
  Plane imaginary;
  Plane normals;

  [[nodiscard]] Point at(int y, int x) const { return {real(y, x), imaginary(y, x)}; }

  /// The value at a place, were its normal to point the way of `normal`.
  [[nodiscard]] Point facing(float normal, int y, int x) const {
    return {real(y, x),
            std::abs(normals(y, x) - normal) > pi / 2 ? -imaginary(y, x) : imaginary(y, x)};
  }

  [[nodiscard]] Plane amplitude() const;
};

/// Applies the pair of Gabor filters that suits each place's normal and period. Those two are given
/// at each sample, and their size sets the stride. A clean wave keeps its amplitude.
Wave enhance(const Plane& ridges, const Plane& normals, const Plane& periods);

}  // namespace ipse::fingerprint
