#pragma once

#include "modalities/retina/vessels.hpp"

namespace ipse::retina {

Gated<void> gate(const Field& field, const Vessels& vessels, Findings& findings);

}  // namespace ipse::retina
