#pragma once

#include "modalities/retina/field.hpp"
#include "modalities/trait.hpp"

namespace ipse::retina {

/// The field through a cloudy lens, and with the gaze turned aside.
std::vector<SpoiledSample> spoil(const Field& field, Random& random);

}  // namespace ipse::retina
