#include "modalities/fingerprint/cylinders.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "signal/vectors.hpp"

namespace ipse::fingerprint {
namespace {

using namespace parameters;

constexpr std::size_t sites = 64;
constexpr std::size_t flow_sites = 32;
constexpr std::size_t length = 2 * sites + 3 * flow_sites;
constexpr float unit_length = 16384;

using Descriptor = std::array<float, length>;

/// A sunflower's seeds cover a disc evenly for any count. These lie closer in the middle, where
/// skin stretches least.
Points sunflower(std::size_t count, float radius) {
  constexpr float golden_angle = 2.399963F;
  Points seeds(count);
  for (std::size_t i = 0; i < count; ++i) {
    const auto n = static_cast<float>(i + 1);
    seeds.set(i,
              std::polar(radius * std::pow(n / static_cast<float>(count), 0.6F), n * golden_angle));
  }
  return seeds;
}

void add_neighbours(const Layout& layout, std::size_t centre, std::span<float, 2 * sites> out) {
  static const Points at = sunflower(sites, cylinder_radius);
  const Point back = std::conj(layout.directions[centre]);
  for (std::size_t other = 0; other < layout.places.size(); ++other) {
    const Point place = (layout.places[other] - layout.places[centre]) * back;
    const float distance = std::sqrt(squared(place));
    if (other == centre || distance > cylinder_radius + 2 * splat_sigma) continue;
    const Point value = layout.directions[other] * back * std::sqrt(layout.qualities[other]);
    const float sigma = splat_sigma + splat_growth * distance;
    IPSE_IN_LANES
    for (std::size_t i = 0; i < sites; ++i) {
      const float bump = positive(1 - squared(at[i] - place) / (6 * sigma * sigma));
      out[i] += bump * bump * bump * value.real();
      out[sites + i] += bump * bump * bump * value.imag();
    }
  }
}

void add_ridges(const Layout& layout, std::size_t centre, std::span<float, 3 * flow_sites> out) {
  static const Points at = sunflower(flow_sites, flow_radius);
  const Point direction = layout.directions[centre];
  for (std::size_t i = 0; i < flow_sites; ++i) {
    const RidgeMap::Cell& cell = layout.ridges.at(layout.places[centre] + at[i] * direction);
    const Point normal = cell.normal * std::conj(direction);
    const float weight = std::sqrt(cell.quality);
    // Most ridges near a minutia are parallel to it, which says little.
    const Point flow = weight * (normal * normal + 0.5F);
    const float spacing = period_gain * (cell.frequency * usual_period - 1);
    out[i] = flow.real();
    out[flow_sites + i] = flow.imag();
    out[2 * flow_sites + i] = period_weight * weight * std::clamp(spacing, -1.0F, 1.0F);
  }
}

}  // namespace

IPSE_VECTORISED Secret<std::int16_t> describe(const Layout& layout) {
  Secret<std::int16_t> cylinders(layout.places.size() * length);
  for (std::size_t m = 0; m < layout.places.size(); ++m) {
    Descriptor values{};
    add_neighbours(layout, m, std::span(values).first<2 * sites>());
    add_ridges(layout, m, std::span(values).last<3 * flow_sites>());
    const float energy = std::inner_product(values.begin(), values.end(), values.begin(), 1.0F);
    const float gain = unit_length / std::sqrt(energy);
    for (std::size_t i = 0; i < length; ++i) {
      cylinders[m * length + i] = static_cast<std::int16_t>(gain * values[i]);
    }
  }
  return cylinders;
}

Plane similarities(const Layout& a, const Layout& b) {
  cv::Mat1i products(static_cast<int>(a.places.size()), static_cast<int>(b.places.size()));
  for (int row = 0; row < products.rows; ++row) {
    dot_products(std::span(a.cylinders).subspan(row * length, length), b.cylinders,
                 {products[row], b.places.size()});
  }
  Plane cosines;
  products.convertTo(cosines, CV_32F, 1 / (unit_length * unit_length));
  return cosines;
}

}  // namespace ipse::fingerprint
