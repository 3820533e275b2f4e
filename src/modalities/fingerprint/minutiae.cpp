#include "modalities/fingerprint/minutiae.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace ipse::fingerprint {
namespace {

using namespace parameters;

/// How often the values at a square's corners, clockwise, wind around zero.
int winding(const std::array<Point, 4>& corners) {
  int turns = 0;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Point from = corners[i];
    const Point to = corners[(i + 1) % corners.size()];
    if ((from.imag() > 0) == (to.imag() > 0)) continue;
    const bool upwards = to.imag() > 0;
    if (((std::conj(from) * to).imag() > 0) == upwards) turns += upwards ? 1 : -1;
  }
  return turns;
}

/// The corners' mean, weighted to those nearest zero.
Point place_within(const std::array<Point, 4>& corners) {
  constexpr std::array<Point, 4> offsets{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
  Point sum;
  float total = 0;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const float weight = 1 / (squared(corners[i]) + 1e-6F);
    sum += weight * offsets[i];
    total += weight;
  }
  return sum / total;
}

Point in_blocks(Point place) {
  return (place + Point(0.5F, 0.5F)) / static_cast<float>(block) - Point(0.5F, 0.5F);
}

/// Breaks and bridges in a ridge make minutiae in close pairs, and noise makes crowds of them.
void doubt_crowds(Secret<Minutia>& minutiae) {
  for (Minutia& minutia : minutiae) {
    float crowd = 0;
    // They come in order of row.
    const auto row = [](const Minutia& other) { return other.place.imag(); };
    const float reach = 3 * crowd_sigma;
    for (auto other = std::ranges::lower_bound(minutiae, row(minutia) - reach, {}, row);
         other != minutiae.end() && row(*other) < row(minutia) + reach; ++other) {
      const float distance = squared(other->place - minutia.place) / (crowd_sigma * crowd_sigma);
      if (distance < 9 && &*other != &minutia) crowd += std::exp(-distance / 2);
    }
    minutia.quality /= 1 + crowd;
  }
}

}  // namespace

Secret<Minutia> find_minutiae(const Wave& wave, const Plane& quality, const Plane& depth) {
  constexpr int samples = block / Wave::stride;
  Secret<Minutia> minutiae;
  for (int y = 0; y + 1 < wave.real.rows; ++y) {
    for (int x = 0; x + 1 < wave.real.cols; ++x) {
      if (depth(y / samples, x / samples) == 0) continue;
      const float normal = wave.normals(y, x);
      const std::array corners{wave.at(y, x), wave.facing(normal, y, x + 1),
                               wave.facing(normal, y + 1, x + 1), wave.facing(normal, y + 1, x)};
      const int turns = winding(corners);
      if (turns == 0) continue;

      Minutia minutia;
      const Point sample =
          Point(static_cast<float>(x), static_cast<float>(y)) + place_within(corners);
      minutia.place = sample * static_cast<float>(Wave::stride);
      minutia.direction = std::polar(1.0F, normal - static_cast<float>(turns) * pi / 2);
      minutia.is_ending = value_at(wave.real, sample + 2.5F * minutia.direction) > 0;
      const float inside = value_at(depth, in_blocks(minutia.place));
      minutia.quality =
          value_at(quality, in_blocks(minutia.place)) *
          std::clamp((inside - least_border) / (border_full - least_border), 0.0F, 1.0F);
      minutiae.push_back(minutia);
    }
  }
  std::ranges::stable_sort(minutiae, {}, [](const Minutia& one) { return one.place.imag(); });
  doubt_crowds(minutiae);
  std::erase_if(minutiae, [](const Minutia& one) { return one.quality < least_minutia_quality; });
  return minutiae;
}

}  // namespace ipse::fingerprint
