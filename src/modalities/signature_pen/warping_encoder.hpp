#pragma once

#include "modalities/trait.hpp"

namespace ipse::signature_pen {

inline constexpr std::string_view warping_id = "pen-warping-1";

/// Keeps a `Signature` as it is, and compares by warping its time functions.
std::unique_ptr<TraitEncoder> make_warping_encoder();

}  // namespace ipse::signature_pen
