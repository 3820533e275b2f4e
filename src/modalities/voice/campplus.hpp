#pragma once

#include "modalities/trait.hpp"
#include "signal/matrix.hpp"

namespace ipse::voice {

struct Speech : Capture {
  RowMatrix filterbanks;  ///< Logarithms, a row a frame.
  double seconds = 0;
  double high_band_level = 0;  ///< Decibels above a telephone's reach, relative to the whole.
};

inline constexpr std::string_view campplus_id = "campplus-1";

extern const ModelRecipe campplus_recipe;

/// 3D-Speaker's CAM++: `Speech` to 192 numbers.
std::unique_ptr<TraitEncoder> make_campplus(const ModelFolder& models,
                                            const Projection& projection);

}  // namespace ipse::voice
