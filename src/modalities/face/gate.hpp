#pragma once

#include "modalities/face/alignment.hpp"

namespace ipse::face {

/// Refuses a face that is too small, flat or blurred to tell from others. `pixels` is its
/// `aligned_extent` in the picture at full size.
Gated<void> gate(AlignedFace& face, double pixels, Findings& findings);

}  // namespace ipse::face
