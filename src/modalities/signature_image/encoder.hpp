#pragma once

#include "modalities/trunks.hpp"

namespace ipse::signature_image {

inline constexpr std::string_view strokes_method = "strokes-1";

/// Matches a network's features place by place, beside plain measures of the strokes.
std::unique_ptr<TraitEncoder> make_strokes_encoder(TrunkNetwork network);

}  // namespace ipse::signature_image
