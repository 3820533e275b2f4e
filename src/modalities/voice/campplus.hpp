#pragma once

#include "modalities/trait.hpp"
#include "modalities/voice/speech.hpp"

namespace ipse::voice {

inline constexpr std::string_view campplus_id = "campplus-1";

extern const ModelRecipe campplus_recipe;

/// 3D-Speaker's CAM++: `Speech` to 192 numbers.
std::unique_ptr<TraitEncoder> make_campplus(const ModelFolder& models,
                                            const Projection& projection);

}  // namespace ipse::voice
