#include "modalities/iris/boundaries.hpp"

#include <Eigen/Cholesky>

#include <algorithm>
#include <cmath>

namespace ipse::iris {
namespace {

constexpr int terms = 1 + 2 * Contour::harmonics;
constexpr float reach = 0.2F;  // Either way from the guess, as a share of its radius.
constexpr float step = 0.0125F;

using Series = Eigen::Matrix<float, terms, 1>;

Series basis(int ray) {
  Series values;
  values[0] = 1;
  for (int k = 1; k <= Contour::harmonics; ++k) {
    const Point turn = Rays::direction(k * ray % Rays::count);
    values[2 * k - 1] = turn.real();
    values[2 * k] = turn.imag();
  }
  return values;
}

struct Sighting {
  float steps = 0;
  float weight = 0;
};

/// The middle of the edge along one ray, within about `window` steps of `expected`.
Sighting sight(const Plane& edges, int ray, float expected, float window) {
  Sighting found;
  for (int i = 0; i < edges.cols; ++i) {
    const float off = (static_cast<float>(i) - expected) / window;
    const float edge = std::max(edges(ray, i), 0.0F) * std::max(1 - off * off, 0.0F);
    found.steps += edge * edge * static_cast<float>(i);
    found.weight += edge * edge;
  }
  return {found.steps / (found.weight + 1e-9F), found.weight / window};
}

}  // namespace

Contour trace_boundary(const Eye& eye, const Plane& light, const Contour& guess, float stiffness) {
  const Rays rays(light, guess.centre, guess.radius * std::exp(-reach),
                  guess.radius * std::exp(reach), step);
  std::array<bool, Rays::count> shows{};
  for (int ray = 0; ray < Rays::count; ++ray) {
    shows[ray] = eye.shows(guess.at(Rays::direction(ray)));
  }

  Series fitted = Series::Unit(0) * reach / step;
  const Series prior = fitted;
  for (const float window : {10.0F, 8.0F, 6.0F, 6.0F, 6.0F}) {
    Eigen::Matrix<float, terms, terms> normal = decltype(normal)::Identity() * 0.01F;
    Series target = 0.01F * prior;
    for (int ray = 0; ray < Rays::count; ++ray) {
      if (!shows[ray]) continue;
      const Series row = basis(ray);
      const auto [steps, weight] = sight(rays.edges(), ray, row.dot(fitted), window);
      normal += weight * row * row.transpose();
      target += weight * steps * row;
    }
    for (int i = 3; i < terms; ++i) {
      const int harmonic = (i + 1) / 2;
      normal(i, i) += stiffness * normal(0, 0) * static_cast<float>(harmonic * harmonic) / 4;
    }
    fitted = normal.ldlt().solve(target);
  }

  Contour contour{.radius = rays.radius(fitted[0])};
  const auto harmonic = [&](int k) {
    return Point(fitted[2 * k - 1], fitted[2 * k]) * step * contour.radius;
  };
  contour.centre = guess.centre + harmonic(1);  // The first harmonic only moves it.
  for (int k = 2; k <= Contour::harmonics; ++k) {
    contour.ripples[k - 1] = harmonic(k);
  }
  for (int ray = 0; ray < Rays::count; ++ray) {
    const int steps = std::clamp(cvRound(basis(ray).dot(fitted)), 0, rays.edges().cols - 1);
    if (shows[ray]) contour.edge += rays.edges()(ray, steps);
  }
  contour.edge /= static_cast<float>(
      std::max<std::ptrdiff_t>(std::ranges::count(shows, true), Rays::count / 4));
  return contour;
}

}  // namespace ipse::iris
