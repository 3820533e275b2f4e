#include <opencv2/imgproc.hpp>

#include <cmath>

#include "synthetic/noise.hpp"
#include "training/augmentation.hpp"

namespace ipse::training {
namespace {

using synthetic::between;

/// Smooth, with a deviation of about 1 and `waves` bumps across the picture's height.
Plane undulation(cv::Size size, int waves, Random& random) {
  Plane knots(waves + 1, waves * size.width / size.height + 1);
  for (float& knot : knots) {
    knot = static_cast<float>(random.normal());
  }
  Plane smooth;
  cv::resize(knots, smooth, size, 0, 0, cv::INTER_CUBIC);
  return smooth;
}

/// Where each pixel comes from.
struct Mapping {
  Plane x;
  Plane y;
  float angle = 0;
  bool mirrored = false;
};

Mapping draw_mapping(cv::Size size, Variation& variation) {
  const Augmentation& amounts = variation.amounts;
  const bool wraps = variation.viewer.wraps;
  const auto width = static_cast<float>(size.width);
  const auto height = static_cast<float>(size.height);
  Mapping map{Plane(size), Plane(size), variation.within(amounts.rotation) * pi / 180,
              variation.mirrors()};
  const Point turn = std::polar(std::exp(variation.within(amounts.scale)), -map.angle);
  const float squeeze = std::exp(variation.within(amounts.scale / 2));
  const float slant = variation.within(amounts.scale / 2) + (wraps ? 0 : variation.style());
  // A ring turned a long way is another ring.
  const float roll = wraps ? variation.style() * width / 2 : 0;
  const Point shift{variation.within(amounts.crop) * width,
                    variation.within(amounts.crop) * height};
  const Point middle((width - 1) / 2, (height - 1) / 2);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Point from = (point({x, y}) - middle) * turn + shift;
      const float along = from.real() * squeeze + slant * from.imag();
      map.x(y, x) = middle.real() + (map.mirrored ? -along : along) + roll;
      map.y(y, x) = middle.imag() + from.imag() / squeeze;
    }
  }
  if (amounts.elastic > 0) {
    const double reach = amounts.elastic * height * variation.sample.uniform(0.3, 1);
    map.x += reach * undulation(size, 3, variation.sample);
    map.y += reach * undulation(size, 3, variation.sample);
  }
  if (wraps) map.y = cv::min(cv::max(map.y, 0.0), height - 1);
  return map;
}

void turn_directions(std::vector<Plane>& planes, const Viewer& viewer, const Mapping& map) {
  for (const auto [channel, harmonic] : viewer.directions) {
    Plane& cosine = planes[channel];
    Plane& sine = planes[channel + 1];
    if (map.mirrored) (harmonic % 2 == 0 ? sine : cosine) *= -1;
    const Point turn = std::polar(1.0F, static_cast<float>(harmonic) * map.angle);
    const Plane turned = turn.real() * cosine - turn.imag() * sine;
    sine = turn.imag() * cosine + turn.real() * sine;
    cosine = turned;
  }
}

void cover(std::vector<Plane>& planes, double most, Random& random) {
  const cv::Size2d size = planes[0].size();
  const cv::Point2d centre{random.uniform(0, size.width), random.uniform(0, size.height)};
  const cv::Point2d reach{random.uniform(0.3, 1) * most * size.width,
                          random.uniform(0.3, 1) * most * size.height};
  for (Plane& plane : planes) {
    cv::rectangle(plane, centre - reach, centre + reach, 0, cv::FILLED);
  }
}

}  // namespace

void relight(std::vector<Plane>& planes, const Augmentation& amounts, Random& random) {
  const cv::Size size = planes[0].size();
  if (amounts.lighting > 0) {
    if (planes.size() == 3 && random.uniform() < amounts.lighting / 2) {
      const Plane grey = 0.114 * planes[0] + 0.587 * planes[1] + 0.299 * planes[2];
      planes = {grey.clone(), grey.clone(), grey};
    }
    Plane light;
    cv::exp(amounts.lighting * random.uniform() * undulation(size, 1, random), light);
    const float bend = between(random, -amounts.lighting, amounts.lighting);
    for (Plane& plane : planes) {
      const double tint = 1 + random.uniform(-amounts.lighting, amounts.lighting) / 4;
      plane = cv::min((plane + 2 * bend * plane.mul(1 - plane)).mul(light, tint), 1.0);
    }
  }
  const double sigma = random.uniform() < 0.3 ? 3 * amounts.blur * random.uniform() : 0;
  const double noise = random.uniform() < 0.5 ? amounts.noise * random.uniform() : 0;
  cv::RNG generator(random.bits());
  for (Plane& plane : planes) {
    if (sigma > 0.3) plane = blurred(plane, sigma);
    if (noise == 0) continue;
    Plane grain(size);
    generator.fill(grain, cv::RNG::NORMAL, 0, noise);
    plane += grain;
  }
}

Tensor vary_picture(const Tensor& picture, Variation variation) {
  const Viewer& viewer = variation.viewer;
  std::vector<Plane> planes = planes_of(picture);
  const Mapping map = draw_mapping(planes[0].size(), variation);
  const bool is_photo = variation.amounts.lighting > 0;
  const int beyond = is_photo ? cv::BORDER_REPLICATE : cv::BORDER_CONSTANT;
  for (Plane& plane : planes) {
    cv::remap(plane.clone(), plane, map.x, map.y, is_photo ? cv::INTER_CUBIC : cv::INTER_LINEAR,
              viewer.wraps ? cv::BORDER_WRAP : beyond);
  }
  turn_directions(planes, viewer, map);
  relight(planes, variation.amounts, variation.sample);
  for (int times = 0; times < 2 && variation.amounts.cover > 0; ++times) {
    if (variation.happens(0.3)) cover(planes, variation.amounts.cover, variation.sample);
  }
  return stacked(planes);
}

Augmentation imitating(Augmentation amounts) {
  amounts.elastic *= 2.5;
  amounts.stretch *= 3.5;
  return amounts;
}

}  // namespace ipse::training
