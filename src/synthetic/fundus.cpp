#include "synthetic/fundus.hpp"

#include <opencv2/geometry/2d.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include "modalities/picture_spoiling.hpp"
#include "synthetic/noise.hpp"

namespace ipse::synthetic {
namespace {

constexpr int side = 640;
constexpr int picture_height = 512;
constexpr int field_radius = 245;

struct Vessel {
  Point place;
  Point heading;
  float width;
  float bend;  ///< Radians a step, towards the macula.
};

void grow(Vessel vessel, cv::Mat1b& vessels, Random& random) {
  constexpr int precision = 4;  // Bits, so that a vessel does not follow the pixels.
  const auto fine = [](Point place) { return pixel(place * static_cast<float>(1U << precision)); };
  float wander = 0;
  for (; vessel.width > 0.9F; vessel.width -= 0.022F) {
    wander = 0.7F * wander + between(random, -0.075, 0.075);
    vessel.bend *= 0.965F;
    vessel.heading *= std::polar(1.0F, vessel.bend + wander);
    const Point next = vessel.place + 5.0F * vessel.heading;
    cv::line(vessels, fine(vessel.place), fine(next), std::min(90 + 40 * vessel.width, 255.0F),
             cvRound(vessel.width), cv::LINE_AA, precision);
    vessel.place = next;
    if (vessel.width < 1.5F || random.uniform() > 0.05) continue;
    const float angle = between(random, 0.5, 1.2);
    grow({next, vessel.heading * std::polar(1.0F, random.index(2) == 0 ? angle : -angle),
          0.6F * vessel.width, 0},
         vessels, random);
    vessel.width *= 0.93F;
  }
}

}  // namespace

Fundus::Fundus(std::uint64_t seed) : seed_(seed) {
  Random random(seed);
  const Point disc = Point(side / 2.0F + 140, side / 2.0F) + scattered(random, 15);
  cv::Mat1b vessels(side, side, uchar{0});
  for (const float half : {-1.0F, 1.0F}) {
    // An artery and a vein in each arcade, and smaller ones on the side of the nose.
    for (const auto& [angle, width] : std::array<std::pair<float, float>, 4>{
             {{1.5F, 4.5F}, {1.9F, 3.6F}, {1.0F, 3}, {0.4F, 2.6F}}}) {
      const Point heading = std::polar(1.0F, half * (angle + between(random, -0.2, 0.2)));
      grow({disc, heading, width, angle > 1.2F ? half * 0.042F : 0}, vessels, random);
    }
  }
  Plane ground(side, side, 1.0F);
  cv::circle(ground, pixel(disc), 26, 1.7, cv::FILLED);
  ground = blurred(ground, 5) + 0.02 * smooth_noise(ground.size(), {50, 50}, random);
  shade_ = ground.mul(1 - blurred(to_plane(vessels), 0.9) * (0.3 / 255));
  if (random.index(2) == 0) cv::flip(shade_, shade_, 1);
}

cv::Mat Fundus::shoot(std::uint64_t attempt) const {
  Random random = random_for(seed_, attempt);
  const cv::Size size(side, picture_height);
  cv::Matx23d gaze = cv::getRotationMatrix2D_({side / 2.0F, side / 2.0F}, random.uniform(-6, 6), 1);
  gaze(0, 2) += random.uniform(-35, 35);
  gaze(1, 2) += random.uniform(-25, 25) - (side - picture_height) / 2.0;
  Plane shade;
  cv::warpAffine(shade_, shade, gaze, size, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  shade = shade.mul(1 + 0.06 * smooth_noise(size, {250, 250}, random));

  cv::Mat colour;
  cv::merge(std::array<cv::Mat, 3>{40 * shade, 95 * shade, 120 + 60 * shade}, colour);
  const double gain = random.uniform(0.7, 1.1);
  cv::Mat1b field(size, 0);
  cv::circle(field, size / 2, field_radius, 255, cv::FILLED);
  cv::Mat picture = cv::Mat::zeros(size, CV_8UC3);
  dimmed(colour, gain, 0, 1, random).copyTo(picture, field);
  return picture;
}

}  // namespace ipse::synthetic
