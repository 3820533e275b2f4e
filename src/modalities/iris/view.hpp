#pragma once

#include "modalities/viewer.hpp"

namespace ipse::iris {

/// The unwrapped texture, and where it shows.
const Viewer& viewer();

}  // namespace ipse::iris
