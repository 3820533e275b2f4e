#include "modalities/fingerprint/matching.hpp"

#include <algorithm>
#include <limits>

#include "modalities/fingerprint/cylinders.hpp"
#include "modalities/fingerprint/pairing.hpp"

namespace ipse::fingerprint {
namespace {

using namespace parameters;

float matched(std::span<const Pair> pairs, const Plane& similar) {
  float sum = 0;
  for (const Pair& pair : pairs) {
    sum += pair.weight * similar(pair.a, pair.b);
  }
  return sum;
}

/// The minutiae of `from` that land where `onto` is clear, but for those that `pairs` name.
float unmatched(const Layout& from, const Layout& onto, const Moved& moved,
                std::span<const Pair> pairs = {}, int Pair::* side = nullptr) {
  const auto expected = [&](std::size_t i) {
    return from.qualities[i] * onto.ridges.at(moved.places[i]).quality;
  };
  float sum = 0;
  for (std::size_t i = 0; i < from.places.size(); ++i) {
    sum += expected(i);
  }
  for (const Pair& pair : pairs) {
    sum -= expected(pair.*side);
  }
  return sum;
}

/// The pairs that the best of the consolidated groups leads to.
std::vector<Pair> first_pairs(const Layout& a, const Layout& b, const Plane& similar) {
  std::vector<Pair> best;
  float best_merit = std::numeric_limits<float>::lowest();
  for (const std::vector<Pair>& group : consolidate(a, b, similar)) {
    const Moved moved = Warp(a, b, group)(a.places);
    std::vector<Pair> pairs = pair_up(a, b, moved);
    const float merit = matched(pairs, similar) - overlap_cost * unmatched(a, b, moved);
    if (pairs.empty() || merit <= best_merit) continue;
    best_merit = merit;
    best = std::move(pairs);
  }
  return best;
}

}  // namespace

Agreement align(const Layout& a, const Layout& b) {
  if (a.places.size() == 0 || b.places.size() == 0) return {};
  const Plane similar = similarities(a, b);
  std::vector<Pair> pairs = first_pairs(a, b, similar);
  if (pairs.empty()) return {};
  const Moved moved = Warp(a, b, pairs)(a.places);
  pairs = pair_up(a, b, moved);
  if (pairs.empty()) return {};

  const Warp warp(a, b, pairs);
  return {.matched = matched(pairs, similar),
          .unmatched = unmatched(a, b, moved, pairs, &Pair::a) +
                       unmatched(b, a, warp.inverse()(b.places), pairs, &Pair::b),
          .texture = a.has_wave && b.has_wave ? compare_texture(a, b, warp) : TextureAgreement{}};
}

float match(const Layout& a, const Layout& b) {
  const auto [pairs, strays, texture] = align(a, b);
  const float stray_weight = a.has_wave && b.has_wave ? unmatched_weight : record_unmatched_weight;
  const float minutiae = matched_weight * pairs + stray_weight * strays;
  const float ridges = overlap_weight * texture.overlap + crossing_weight * texture.crossing +
                       links_weight * texture.links + in_step_weight * texture.in_step;
  // Any two stretches of plain, parallel ridges agree, so ridges can only add to what minutiae say.
  return std::max(minutiae + std::min(ridges, most_ridges_a_pair * pairs), least_score);
}

}  // namespace ipse::fingerprint
