#pragma once

#include "modalities/trait.hpp"

namespace ipse::iris {

inline constexpr std::string_view encoder_id = "iris-code-1";

/// Its capture is a `Sheet`.
std::unique_ptr<TraitEncoder> make_encoder();

}  // namespace ipse::iris
