#pragma once

#include "modalities/trait.hpp"

namespace ipse::face {

inline constexpr std::string_view sface_id = "sface-1";

extern const ModelRecipe sface_recipe;

/// SFace (Zhong and others, 2021): an `AlignedFace` to 128 numbers.
std::unique_ptr<TraitEncoder> make_sface(const ModelFolder& models, const Projection& projection);

}  // namespace ipse::face
