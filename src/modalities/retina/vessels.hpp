#pragma once

#include "core/bytes.hpp"
#include "modalities/retina/field.hpp"
#include "modalities/trait.hpp"
#include "signal/planes.hpp"

namespace ipse::retina {

/// A point on a vessel's centre line.
struct VesselPoint {
  Point place;  ///< From the field's centre.
  float angle;  ///< Across the vessel, from 0 to pi.
};

struct Vessels : Capture {
  Secret<VesselPoint> points;
  int clear_points = 0;
  /// How much the light varies. Apart from its vessels a fundus is smoother than most things.
  float clutter = 0;

  [[nodiscard]] SecretBytes to_bytes() const;
  static Vessels from_bytes(ByteView bytes);
};

/// Vessels are valleys of the green light, found by its second derivatives at two scales.
Vessels trace_vessels(const Field& field);

}  // namespace ipse::retina
