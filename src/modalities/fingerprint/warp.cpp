#include "modalities/fingerprint/warp.hpp"

#include <algorithm>

#include "signal/vectors.hpp"

namespace ipse::fingerprint {
namespace {

using namespace parameters;

/// Moves `lanes` places. Offsets are taken from each place, which keeps the sums small.
void move_some(std::span<const Warp::Anchor> anchors, const Points& places, std::size_t first,
               Moved& moved) {
  const std::size_t count = std::min(lanes, places.size() - first);
  LanePoints here;
  std::copy_n(&places.x[first], count, here.x.begin());
  std::copy_n(&places.y[first], count, here.y.begin());

  Lanes<float> total{};
  Lanes<float> spread{};
  LanePoints from;
  LanePoints to;
  LanePoints turn;
  constexpr float lever = turn_lever * turn_lever;
  constexpr float reach = warp_reach * warp_reach;
  for (const Warp::Anchor& anchor : anchors) {
    IPSE_IN_LANES
    for (std::size_t i = 0; i < lanes; ++i) {
      const Point offset = anchor.from - here[i];
      const float nearness = reach / (reach + squared(offset));
      const float weight = anchor.weight * nearness * nearness;
      total[i] += weight;
      spread[i] += weight * (squared(offset) + lever);
      from.add(i, weight * offset);
      to.add(i, weight * anchor.to);
      turn.add(i, weight * (std::conj(offset) * anchor.to + lever * anchor.turn));
    }
  }
  IPSE_IN_LANES
  for (std::size_t i = 0; i < count; ++i) {
    const float share = 1 / total[i];
    const Point mean_from = from[i] * share;
    const Point mean_to = to[i] * share;
    const Point fitted = (turn[i] * share - std::conj(mean_from) * mean_to) *
                         (1 / (spread[i] * share - squared(mean_from)));
    moved.places.set(first + i, mean_to - fitted * mean_from);
    moved.turns.set(first + i, fitted);
    moved.sureness[first + i] = total[i];
  }
}

IPSE_VECTORISED Moved move_all(std::span<const Warp::Anchor> anchors, const Points& places) {
  Moved moved{Points(places.size()), Points(places.size()), Secret<float>(places.size())};
  for (std::size_t first = 0; first < places.size(); first += lanes) {
    move_some(anchors, places, first, moved);
  }
  return moved;
}

}  // namespace

Warp::Warp(const Layout& a, const Layout& b, std::span<const Pair> pairs) {
  anchors_.reserve(pairs.size());
  for (const Pair& pair : pairs) {
    anchors_.push_back({a.places[pair.a], b.places[pair.b],
                        b.directions[pair.b] * std::conj(a.directions[pair.a]), pair.weight});
  }
}

Warp Warp::inverse() const {
  Warp back = *this;
  for (Anchor& anchor : back.anchors_) {
    anchor = {anchor.to, anchor.from, std::conj(anchor.turn), anchor.weight};
  }
  return back;
}

Moved Warp::operator()(const Points& places) const {
  return move_all(anchors_, places);
}

}  // namespace ipse::fingerprint
