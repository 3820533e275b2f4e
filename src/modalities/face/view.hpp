#pragma once

#include "modalities/viewer.hpp"

namespace ipse::face {

/// The middle of the aligned face, in colour.
const Viewer& viewer();

}  // namespace ipse::face
