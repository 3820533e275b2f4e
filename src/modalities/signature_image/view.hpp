#pragma once

#include "modalities/viewer.hpp"

namespace ipse::signature_image {

/// The writing's lines, drawn again with one pen.
const Viewer& viewer();

}  // namespace ipse::signature_image
