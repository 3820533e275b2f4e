#pragma once

#include "modalities/fingerprint/print.hpp"

namespace ipse::fingerprint {

inline constexpr Refusal no_ridges{"no_ridges", "no ridges of a finger were found"};

Gated<void> gate(const Print& print, Findings& findings);

}  // namespace ipse::fingerprint
