#pragma once

#include "modalities/trait.hpp"

namespace ipse::fingerprint {

TraitEntry entry();

}  // namespace ipse::fingerprint
