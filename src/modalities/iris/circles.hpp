#pragma once

#include <span>
#include <vector>

#include "signal/planes.hpp"

namespace ipse::iris {

struct Circle {
  Point centre;
  float radius = 0;
  float edge = 0;  ///< How clearly the picture brightens outwards across it, up to 1.
};

/// The logarithm of a picture, in which an edge has the same height under any light.
Plane log_light(const cv::Mat& grey);

/// Roughly where the few clearest dark discs are, of each size.
std::vector<Circle> find_dark_discs(const Plane& light);

/// Rays from a centre, along which the radius grows by a constant ratio. So a circle whose centre
/// is a little off lies the same number of steps off at any radius.
class Rays {
 public:
  static constexpr int count = 64;

  /// `step` is the logarithm of that ratio.
  Rays(const Plane& light, Point centre, float from_radius, float to_radius, float step);

  static Point direction(int ray);
  [[nodiscard]] float radius(float steps) const { return from_radius_ * std::exp(steps * step_); }

  /// A row for each ray: from -1 to 1, how clearly it brightens at each step.
  [[nodiscard]] const Plane& edges() const { return edges_; }

  /// Daugman's operator: the circle with the clearest edge, among those whose centre is off by up
  /// to `slack` of their radius, at up to this `cost`. `weights` has one for each ray.
  [[nodiscard]] Circle best_circle(float slack, float cost, std::span<const float> weights) const;

 private:
  Point centre_;
  float from_radius_;
  float step_;
  Plane edges_;
};

}  // namespace ipse::iris
