#pragma once

#include "modalities/fingerprint/texture.hpp"

namespace ipse::fingerprint {

struct Agreement {
  float matched = 0;    ///< Over the pairs: how well each fits, times how alike its cylinders are.
  float unmatched = 0;  ///< Minutiae with no mate where the other print is clear, by their quality.
  TextureAgreement texture;  ///< All 0 if either is a record.
};

/// Lays `a` on `b` as well as it can.
Agreement align(const Layout& a, const Layout& b);

/// Near 0 for prints that do not overlap, and roughly a log-likelihood ratio above that.
float match(const Layout& a, const Layout& b);

}  // namespace ipse::fingerprint
