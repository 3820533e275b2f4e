#pragma once

#include "modalities/signature_image/writing.hpp"

namespace ipse::signature_image {

inline constexpr Refusal no_ink{"blank", "there is no writing on the page"};

/// Refuses a lone stroke, a scrap and whatever is not writing on paper, and sets the quality.
/// `extent` is the ink's long side in the picture's own pixels.
Gated<void> gate(Writing& writing, double extent, double unevenness, Findings& findings);

}  // namespace ipse::signature_image
