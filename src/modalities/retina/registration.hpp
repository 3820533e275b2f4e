#pragma once

#include "modalities/retina/chart.hpp"

namespace ipse::retina {

/// Lays `a` on `b` as well as it can. The score is the points that then lie on a vessel, less those
/// expected by chance, over the square root of the points in the overlap.
float match(const Chart& a, const Chart& b);

}  // namespace ipse::retina
