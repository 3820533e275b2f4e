#pragma once

#include "modalities/trait.hpp"

namespace ipse::voice {

TraitEntry entry();

}  // namespace ipse::voice
