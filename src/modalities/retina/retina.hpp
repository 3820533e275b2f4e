#pragma once

#include "modalities/trait.hpp"

namespace ipse::retina {

TraitEntry entry();

}  // namespace ipse::retina
