#include "synthetic/finger.hpp"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include "modalities/fingerprint/enhancement.hpp"
#include "synthetic/noise.hpp"
#include "synthetic/skeleton.hpp"

namespace ipse::synthetic {
namespace {

constexpr int width = 320;
constexpr int height = 400;
constexpr Point middle(width / 2.0F, height / 2.0F);
constexpr int growth_rounds = 10;

/// Sherlock and Monro's model: the flow turns half a turn around each core, and back around a
/// delta.
Plane flow_normals(Random& random) {
  std::vector<std::pair<Point, Point>> loops;
  const std::size_t count = std::array{0UZ, 1UZ, 1UZ, 1UZ, 2UZ, 2UZ}[random.index(6)];
  float side = random.index(2) == 0 ? 1 : -1;
  for (; loops.size() < count; side = -side) {
    const Point core =
        middle + scattered(random, 20) + Point(0, 45 * static_cast<float>(loops.size()) - 30);
    loops.emplace_back(core, middle + Point(side * 105, 115) + scattered(random, 35));
  }
  const float arch = count == 0 ? between(random, 0.6, 1.1) : 0.25F;
  Plane normals = 0.07 * smooth_noise({width, height}, {90, 90}, random);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const Point place = point({x, y});
      Point turns = 1;
      for (const auto& [core, delta] : loops) {
        turns *= unit((place - core) * std::conj(place - delta));
      }
      const float bow =
          arch * std::tanh((place - middle).real() / 70) * (1 - place.imag() / height);
      normals(y, x) = std::fmod(normals(y, x) + std::arg(turns) / 2 + bow + 2.5F * pi, pi);
    }
  }
  return normals;
}

Plane grown_ridges(Random& random) {
  const Plane normals = flow_normals(random);
  const float period = between(random, 8.2, 10.2);
  const Plane periods = period + 0.5 * smooth_noise(normals.size(), {120, 120}, random);
  Plane ridges = smooth_noise(normals.size(), {3, 3}, random);
  for (int round = 0; round < growth_rounds; ++round) {
    const Plane wave = fingerprint::enhance(ridges, normals, periods).real;
    ridges = wave / (cv::abs(wave) + 0.15);
  }
  return blurred(ridges, 1.2);
}

/// From a place on the glass to its place on the finger.
class Contact {
 public:
  explicit Contact(Random& random)
      : turn_(std::polar(1.0F, between(random, -0.35, 0.35))),
        shift_(scattered(random, 22)),
        axes_{between(random, 110, 132), between(random, 140, 170)},
        drag_x_(3 * smooth_noise({width, height}, {140, 140}, random)),
        drag_y_(3 * smooth_noise({width, height}, {140, 140}, random)) {}

  [[nodiscard]] Point on_finger(Point place) const {
    return middle + shift_ + (place - middle) * turn_ +
           Point(value_at(drag_x_, place), value_at(drag_y_, place));
  }

  [[nodiscard]] Point on_glass(Point skin) const {
    Point place = skin;
    for (int round = 0; round < 8; ++round) {
      place += (skin - on_finger(place)) * std::conj(turn_);
    }
    return place;
  }

  /// From 1 in the middle to 0 where the skin lifts off.
  [[nodiscard]] float pressure(Point place) const {
    const Point offset = (place - middle) * turn_;
    const float reach = squared({offset.real() / axes_.real(), offset.imag() / axes_.imag()});
    return std::clamp(6 * (1 - reach), 0.0F, 1.0F);
  }

 private:
  Point turn_;
  Point shift_;
  Point axes_;
  Plane drag_x_;
  Plane drag_y_;
};

void add_creases(Plane& ink, Random& random) {
  for (std::size_t left = random.index(4); left > 0; --left) {
    const Point start = middle + scattered(random, 120);
    cv::line(ink, pixel(start), pixel(start + scattered(random, 60)), 0, 2);
  }
}

}  // namespace

Finger::Finger(std::uint64_t seed) : seed_(seed) {
  Random random(seed);
  ridges_ = grown_ridges(random);
  minutiae_ = ends_and_forks(ridges_ > 0);
}

Impression Finger::press(std::uint64_t attempt) const {
  Random random = random_for(seed_, attempt);
  const Contact contact(random);
  const float wetness = between(random, -0.2, 0.3);
  Plane ink = wetness + 0.12 * smooth_noise(ridges_.size(), {40, 40}, random);
  ink += 0.22 * smooth_noise(ridges_.size(), {3, 3}, random);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const float ridge = value_at(ridges_, contact.on_finger(point({x, y})));
      ink(y, x) = std::clamp(0.5F + 1.3F * (ridge + ink(y, x)), 0.0F, 1.0F) *
                  contact.pressure(point({x, y}));
    }
  }
  add_creases(ink, random);

  Impression impression;
  const float darkness = between(random, 140, 210);
  Plane(240 - darkness * blurred(ink, 0.7) + 2 * smooth_noise(ink.size(), {1, 1}, random))
      .convertTo(impression.picture, CV_8U);
  for (const Point minutia : minutiae_) {
    const Point place = contact.on_glass(minutia);
    if (contact.pressure(place) == 1) impression.minutiae.push_back(place);
  }
  return impression;
}

}  // namespace ipse::synthetic
