#pragma once

#include "modalities/trait.hpp"

namespace ipse::retina {

inline constexpr std::string_view encoder_id = "vessel-tree-1";

/// Its capture is `Vessels`.
std::unique_ptr<TraitEncoder> make_encoder();

}  // namespace ipse::retina
