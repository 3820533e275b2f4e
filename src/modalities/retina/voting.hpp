#pragma once

#include <vector>

#include "modalities/retina/chart.hpp"

namespace ipse::retina {

/// A turn about the field's centre, then a shift.
struct Pose {
  Point turn;
  Point shift;
};

/// The few poses that lay most of `a`'s vessels on vessels of `b` that run the same way.
std::vector<Pose> vote(const Chart& a, const Chart& b);

}  // namespace ipse::retina
