#pragma once

#include "modalities/fingerprint/layout.hpp"

namespace ipse::fingerprint {

/// A descriptor of each minutia's surroundings, in its own frame. Its first part is a minutia
/// cylinder code (Cappelli, Ferrara and Maltoni, 2010) that keeps only the first harmonic of
/// direction, so that the opposed pairs which noise makes cancel. The rest is the ridges' flow and
/// period.
Secret<std::int16_t> describe(const Layout& layout);

/// The cosine of each of `a`'s descriptors with each of `b`'s, a row for each of `a`'s.
Plane similarities(const Layout& a, const Layout& b);

}  // namespace ipse::fingerprint
