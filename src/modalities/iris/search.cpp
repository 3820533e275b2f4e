#include "modalities/iris/search.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "media/image.hpp"
#include "modalities/iris/occlusion.hpp"
#include "modalities/iris/parameters.hpp"

namespace ipse::iris {
namespace {

using namespace parameters;

constexpr float step = 0.04F;

using Weights = std::array<float, Rays::count>;

/// Lids hide the top of a boundary most often, and then the bottom.
Weights ray_weights(float top, float bottom) {
  Weights weights{};
  for (int ray = 0; ray < Rays::count; ++ray) {
    const float down = Rays::direction(ray).imag();
    weights[ray] = down < -0.5F ? top : 1;
    if (down > 0.8F) weights[ray] = bottom;
  }
  return weights;
}

class Search {
 public:
  explicit Search(const Plane& light) : fine_(blurred(light, 0.8)), coarse_(blurred(light, 1.6)) {}

  /// Takes a disc for the pupil.
  [[nodiscard]] Rings outwards(const Circle& disc) const {
    const Circle pupil = pupil_near(disc.centre, disc.radius / 1.5F, disc.radius * 1.5F);
    return {pupil, limbus_near(pupil.centre, pupil.radius / most_dilation / 1.1F,
                               pupil.radius / least_dilation * 1.1F)};
  }

  /// Takes a disc for the iris.
  [[nodiscard]] Rings inwards(const Circle& disc) const {
    const Circle limbus = limbus_near(disc.centre, disc.radius / 1.4F, disc.radius * 1.4F);
    return {pupil_near(limbus.centre, limbus.radius * least_dilation / 1.2F,
                       limbus.radius * most_dilation * 1.2F),
            limbus};
  }

  [[nodiscard]] float merit(const Rings& rings) const {
    const auto [pupil, limbus] = rings;
    const float darkness = ring_light(pupil.centre, (pupil.radius + limbus.radius) / 2) -
                           ring_light(pupil.centre, 0.7F * pupil.radius);
    const float offset = std::sqrt(squared(pupil.centre - limbus.centre)) / limbus.radius;
    // Two circles that nearly touch are one edge, found twice.
    const float narrowest = 1 - pupil.radius / limbus.radius - offset;
    return pupil.edge + limbus.edge + dark_weight * std::min(darkness, 1.0F) -
           offset_cost * offset * offset - narrow_cost * std::max(narrow_ring - narrowest, 0.0F);
  }

 private:
  [[nodiscard]] Circle pupil_near(Point centre, float from, float to) const {
    static const Weights weights = ray_weights(0.5F, 1);
    return Rays(fine_, centre, from, to, step).best_circle(pupil_slack, 0, weights);
  }

  [[nodiscard]] Circle limbus_near(Point centre, float from, float to) const {
    static const Weights weights = ray_weights(0.1F, 0.4F);
    return Rays(coarse_, centre, from, to, step * 0.75F)
        .best_circle(limbus_slack, limbus_offset_cost, weights);
  }

  [[nodiscard]] float ring_light(Point centre, float radius) const {
    Plane values(1, Rays::count);
    for (int ray = 0; ray < Rays::count; ++ray) {
      values(ray) = value_at(fine_, centre + radius * Rays::direction(ray));
    }
    return quantile_of(values, 0.5);
  }

  Plane fine_;
  Plane coarse_;
};

Circle scaled(const Circle& circle, float factor) {
  const Point half(0.5F, 0.5F);
  return {(circle.centre + half) * factor - half, circle.radius * factor, circle.edge};
}

}  // namespace

Rings find_rings(const cv::Mat& grey) {
  const auto [short_side, long_side] = std::minmax(grey.rows, grey.cols);
  const float factor = std::max(static_cast<float>(short_side) / (2 * search_short_side),
                                static_cast<float>(long_side) / (8 * search_short_side));
  const Plane light = log_light(without_glints(rescale(grey, 1 / factor), 15).painted);
  const Search search(light);
  Rings best;
  float best_merit = -10;
  for (const Circle& disc : find_dark_discs(pooled(light, 2)) | std::views::take(discs_tried)) {
    for (const Rings& rings : {search.outwards(scaled(disc, 2)), search.inwards(scaled(disc, 2))}) {
      const float merit = search.merit(rings);
      if (merit <= best_merit) continue;
      best = rings;
      best_merit = merit;
    }
    if (best_merit > sure_merit) break;
  }
  return {scaled(best.pupil, factor), scaled(best.limbus, factor)};
}

}  // namespace ipse::iris
