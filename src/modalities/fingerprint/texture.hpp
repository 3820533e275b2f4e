#pragma once

#include "modalities/fingerprint/warp.hpp"

namespace ipse::fingerprint {

/// How two prints' ridges agree once one lies on the other. Each is a sum over places 1 mm apart,
/// weighted by both prints' quality there.
struct TextureAgreement {
  float overlap = 0;
  float crossing = 0;  ///< Where the ridges run different ways.
  float links = 0;     ///< Neighbouring places where they run the same way.
  /// Over those, the cosine of the difference between the two prints' counts of ridges from one
  /// place to the next. It needs no minutia, and does not mind an inverted picture.
  float in_step = 0;
};

TextureAgreement compare_texture(const Layout& a, const Layout& b, const Warp& warp);

}  // namespace ipse::fingerprint
