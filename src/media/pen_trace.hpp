#pragma once

#include "ipse/sample.hpp"
#include "media/sample_content.hpp"

namespace ipse {

/// A sample's points, from memory, SVC2004 text, CSV with named columns, signature_pad's JSON or
/// MCYT's FPG. Points where the pen hovers are left out. Either all points have a time, or none; so
/// too for pressure.
PenTrace decode_pen_trace(const Sample& sample);

}  // namespace ipse
