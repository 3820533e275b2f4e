#include "modalities/fingerprint/texture.hpp"

#include <algorithm>
#include <cmath>

#include "signal/vectors.hpp"

namespace ipse::fingerprint {
namespace {

/// Within 0.02.
float cosine_of_turns(float turns) {
  const float folded = std::abs(turns - std::nearbyint(turns));
  return 1 - folded * folded * (24 - 32 * folded);
}

}  // namespace

IPSE_VECTORISED TextureAgreement compare_texture(const Layout& a, const Layout& b,
                                                 const Warp& warp) {
  const RidgeSamples& samples = a.samples;
  const Moved moved = warp(samples.places);
  std::vector<float> lags(samples.cells.size());
  std::vector<float> weights(samples.cells.size());
  TextureAgreement sums;
  for (std::size_t i = 0; i < samples.cells.size(); ++i) {
    const RidgeMap::Cell& mine = samples.cells[i];
    const RidgeMap::Cell& theirs = b.ridges.at(moved.places[i]);
    const float weight = mine.quality * theirs.quality;
    if (weight == 0) continue;
    const float cosine = dot(mine.normal * unit(moved.turns[i]), theirs.normal);
    const float crossing =
        std::min((1 - std::abs(cosine)) * (1 / (1 - parameters::flow_cos)), 1.0F);
    sums.overlap += weight;
    sums.crossing += weight * crossing;

    const float phase =
        theirs.phase + theirs.frequency * dot(theirs.normal, moved.places[i] - theirs.centre);
    lags[i] = mine.phase - phase * std::copysign(1.0F, cosine);
    weights[i] = weight * (1 - crossing);
  }
  for (const auto& [first, second, sign] : samples.links) {
    const float weight = std::min(weights[first], weights[second]);
    sums.links += weight;
    sums.in_step += weight * cosine_of_turns(lags[first] - sign * lags[second]);
  }
  return sums;
}

}  // namespace ipse::fingerprint
