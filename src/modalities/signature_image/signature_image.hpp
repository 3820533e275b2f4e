#pragma once

#include "modalities/trait.hpp"

namespace ipse::signature_image {

TraitEntry entry();

}  // namespace ipse::signature_image
