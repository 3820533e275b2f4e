#pragma once

#include "modalities/signature_pen/resampling.hpp"

namespace ipse::signature_pen {

/// Refuses a trace that cannot be resampled: no ink, a dot, or numbers that are not finite.
Gated<void> gate(const PenTrace& trace, Findings& findings);

/// Refuses what anyone could draw: a straight line, a tick, a ring.
Gated<void> gate(const Signature& signature, Findings& findings);

}  // namespace ipse::signature_pen
