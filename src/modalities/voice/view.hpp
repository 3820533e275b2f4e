#pragma once

#include "modalities/viewer.hpp"

namespace ipse::voice {

/// The filterbanks of the speech.
const Viewer& viewer();

}  // namespace ipse::voice
