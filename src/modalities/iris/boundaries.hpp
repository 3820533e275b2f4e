#pragma once

#include "modalities/iris/eye.hpp"

namespace ipse::iris {

/// Follows an edge near `guess`, where it is not hidden. The stiffer, the nearer it keeps to a
/// circle.
Contour trace_boundary(const Eye& eye, const Plane& light, const Contour& guess, float stiffness);

}  // namespace ipse::iris
