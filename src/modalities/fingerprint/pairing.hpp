#pragma once

#include "modalities/fingerprint/warp.hpp"

namespace ipse::fingerprint {

/// Pairs each minutia of `a`, once moved, with the one of `b` that it lands on, if any. None is
/// used twice. A pair's weight is how well it fits, up to 1.
std::vector<Pair> pair_up(const Layout& a, const Layout& b, const Moved& moved);

}  // namespace ipse::fingerprint
