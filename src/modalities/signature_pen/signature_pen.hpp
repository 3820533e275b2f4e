#pragma once

#include "modalities/trait.hpp"

namespace ipse::signature_pen {

TraitEntry entry();

}  // namespace ipse::signature_pen
