#pragma once

#include "modalities/trait.hpp"

namespace ipse::face {

TraitEntry entry();

}  // namespace ipse::face
