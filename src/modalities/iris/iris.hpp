#pragma once

#include "modalities/trait.hpp"

namespace ipse::iris {

TraitEntry entry();

}  // namespace ipse::iris
