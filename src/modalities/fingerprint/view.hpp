#pragma once

#include "modalities/viewer.hpp"

namespace ipse::fingerprint {

/// Maps of the ridges' clarity, period and flow and of the minutiae, a pixel for each cell, about
/// the print's middle. Ridges themselves would take a hundred times the pixels.
const Viewer& viewer();

}  // namespace ipse::fingerprint
