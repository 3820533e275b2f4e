#pragma once

#include "media/sample_content.hpp"

/// The binary form of MCYT's pen signatures.
namespace ipse {

bool is_fpg(ByteView file);

/// Timed in milliseconds, with the points where the pen hovers.
PenTrace read_fpg(ByteView file);

}  // namespace ipse
