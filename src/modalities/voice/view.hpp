#pragma once

#include "modalities/viewer.hpp"

namespace ipse::voice {

/// The filterbanks of the speech. Its others are MFCCs and the waveform.
const Viewer& viewer();

}  // namespace ipse::voice
