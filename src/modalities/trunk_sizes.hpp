#pragma once

/// What the trained networks and the matchers that use them must agree on.
namespace ipse {

inline constexpr int embedding_size = 192;
inline constexpr int trunk_feature_size = 128;
inline constexpr int head_feature_size = 192;

// Local features are compared by one less their cosine. A place in a picture takes the likest place
// of the other, at this cost for each squared cell between them.
inline constexpr float displacement_cost = 0.04F;
// Moments are paired by time warping.
inline constexpr float learned_hold_penalty = 0.03F;
inline constexpr int learned_band = 35;

}  // namespace ipse
