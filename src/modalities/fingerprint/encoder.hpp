#pragma once

#include "modalities/trait.hpp"

namespace ipse::fingerprint {

inline constexpr std::string_view encoder_id = "ridge-wave-1";

/// Its capture is a `Print`.
std::unique_ptr<TraitEncoder> make_encoder();

}  // namespace ipse::fingerprint
