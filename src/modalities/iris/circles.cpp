#include "modalities/iris/circles.hpp"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "modalities/iris/parameters.hpp"
#include "signal/vectors.hpp"

namespace ipse::iris {
namespace {

using namespace parameters;

constexpr int spokes = 16;
constexpr std::array radii{4.2F, 5.0F, 5.8F, 6.7F, 7.7F, 8.8F};  // One octave.
constexpr int border = 9;
constexpr int discs_an_octave = 2;

const std::array<Point, Rays::count>& directions() {
  static const auto all = [] {
    std::array<Point, Rays::count> ways{};
    for (int i = 0; i < Rays::count; ++i) {
      ways[i] = std::polar(1.0F, 2 * pi * static_cast<float>(i) / Rays::count);
    }
    return ways;
  }();
  return all;
}

/// From -1 to 1. Near 1 only where the slope is steep and runs the way of `along`.
float edge_strength(float along, float across) {
  const float share =
      along / std::sqrt(along * along + across * across + edge_softness * edge_softness);
  return share * std::abs(share);
}

/// For each place, the clearest edge of a circle around it, and that circle's radius.
IPSE_VECTORISED std::pair<Plane, Plane> roundness(const Plane& light) {
  Plane dx;
  Plane dy;
  cv::Sobel(light, dx, CV_32F, 1, 0, 3, 1.0 / 8);
  cv::Sobel(light, dy, CV_32F, 0, 1, 3, 1.0 / 8);
  std::array<Plane, radii.size()> sums;
  for (Plane& sum : sums) {
    sum = Plane(light.size(), 0.0F);
  }
  Plane edges(light.rows + 2 * border, light.cols + 2 * border, 0.0F);
  for (int spoke = 0; spoke < spokes; ++spoke) {
    const Point way = Rays::direction(spoke * Rays::count / spokes);
    for (int y = 0; y < light.rows; ++y) {
      float* row = &edges(y + border, border);
      for (int x = 0; x < light.cols; ++x) {
        const Point slope = Point(dx(y, x), dy(y, x)) * std::conj(way);
        row[x] = edge_strength(slope.real(), slope.imag()) / spokes;
      }
    }
    for (std::size_t r = 0; r < radii.size(); ++r) {
      const cv::Point corner = pixel(radii[r] * way) + cv::Point(border, border);
      for (int y = 0; y < light.rows; ++y) {
        std::transform(sums[r][y], sums[r][y] + light.cols, &edges(corner.y + y, corner.x),
                       sums[r][y], std::plus{});
      }
    }
  }
  Plane radius(light.size(), radii[0]);
  for (std::size_t r = 1; r < radii.size(); ++r) {
    radius.setTo(radii[r], sums[r] > sums[0]);
    sums[0] = cv::max(sums[0], sums[r]);
  }
  return {sums[0], radius};
}

IPSE_VECTORISED Plane edges_along_rays(const Plane& light, Point centre,
                                       std::span<const float> reaches, float step) {
  const auto steps = static_cast<int>(reaches.size());
  Plane values(Rays::count, steps);
  std::array<int, Rays::count> within{};  // How far each ray runs before it leaves the picture.
  const Bilinear sample(light);
  for (int ray = 0; ray < Rays::count; ++ray) {
    const Point way = directions()[ray];
    float* row = values[ray];
    int inside = 0;
    IPSE_INDEPENDENT
    for (int i = 0; i < steps; ++i) {
      const Point place = centre + reaches[i] * way;
      row[i] = sample(place);
      inside += sample.covers(place) ? 1 : 0;
    }
    within[ray] = inside;
  }
  // Slopes are per this share of the radius, whatever the step.
  constexpr float span = 0.05F;
  Plane edges(Rays::count, steps - 2, 0.0F);
  for (int ray = 0; ray < Rays::count; ++ray) {
    const float* before = values[(ray + Rays::count - 1) % Rays::count];
    const float* here = values[ray];
    const float* after = values[(ray + 1) % Rays::count];
    float* row = edges[ray];
    for (int i = 0; i < within[ray] - 2; ++i) {
      row[i] = edge_strength((here[i + 2] - here[i]) * (span / (2 * step)),
                             (after[i + 1] - before[i + 1]) * (span / (4 * pi / Rays::count)));
    }
  }
  return edges;
}

/// The best mean edge over radii, for one offset of the centre in steps. Where it darkens instead,
/// something hides the boundary, which says nothing against it.
IPSE_VECTORISED std::pair<float, int> best_radius(const Plane& edges, Point offset, int margin,
                                                  std::span<const float> weights) {
  std::vector<float> sums(edges.cols - 2 * margin);
  const auto& ways = directions();
  for (int ray = 0; ray < Rays::count; ++ray) {
    const float* row = &edges(ray, margin + cvRound(dot(offset, ways[ray])));
    const float weight = weights[ray];
    for (std::size_t i = 0; i < sums.size(); ++i) {
      sums[i] += weight * positive(row[i]);
    }
  }
  const auto best = std::ranges::max_element(sums);
  return {*best, margin + static_cast<int>(best - sums.begin())};
}

}  // namespace

Plane log_light(const cv::Mat& grey) {
  Plane light;
  cv::log(to_plane(grey) + log_floor, light);
  return light;
}

std::vector<Circle> find_dark_discs(const Plane& light) {
  std::vector<Circle> discs;
  float scale = 1;
  for (Plane level = light; std::min(level.rows, level.cols) >= 12; level = pooled(level, 2)) {
    auto [edges, radius] = roundness(level);
    for (int i = 0; i < discs_an_octave; ++i) {
      double edge = 0;
      cv::Point at;
      cv::minMaxLoc(edges, nullptr, &edge, nullptr, &at);
      const Point centre(static_cast<float>(at.x) + 0.5F, static_cast<float>(at.y) + 0.5F);
      discs.push_back(
          {scale * centre - Point(0.5F, 0.5F), scale * radius(at), static_cast<float>(edge)});
      cv::circle(edges, at, 3, -1, cv::FILLED);
    }
    scale *= 2;
  }
  std::ranges::stable_sort(discs, std::greater{}, &Circle::edge);
  return discs;
}

Rays::Rays(const Plane& light, Point centre, float from_radius, float to_radius, float step)
    : centre_(centre), from_radius_(from_radius), step_(step) {
  // One more at each end, for the slopes there.
  std::vector<float> reaches(cvCeil(std::log(to_radius / from_radius) / step) + 3);
  for (std::size_t i = 0; i < reaches.size(); ++i) {
    reaches[i] = radius(static_cast<float>(i) - 1);
  }
  edges_ = edges_along_rays(light, centre, reaches, step);
}

Point Rays::direction(int ray) {
  return directions()[ray];
}

Circle Rays::best_circle(float slack, float cost, std::span<const float> weights) const {
  const int margin = std::min(cvRound(slack / step_), (edges_.cols - 1) / 2);
  const float total = std::reduce(weights.begin(), weights.end()) + 1e-6F;
  Circle best{centre_, from_radius_, -1};
  for (int y = -margin; y <= margin; ++y) {
    for (int x = -margin; x <= margin; ++x) {
      if (x * x + y * y > margin * margin) continue;
      const Point offset(static_cast<float>(x), static_cast<float>(y));
      const auto [sum, steps] = best_radius(edges_, offset, margin, weights);
      const float edge = sum / total - cost * squared(offset * step_ / slack);
      if (edge <= best.edge) continue;
      const float reach = radius(static_cast<float>(steps));
      best = {centre_ + offset * step_ * reach, reach, edge};
    }
  }
  return best;
}

}  // namespace ipse::iris
