#pragma once

#include <opencv2/core.hpp>

#include <complex>
#include <numbers>

/// Filters on pictures of floats.
namespace ipse {

using Plane = cv::Mat1f;

/// A place, x + iy with y downwards; or, of length 1, a direction or a rotation.
using Point = std::complex<float>;

inline constexpr float pi = std::numbers::pi_v<float>;

inline float dot(Point a, Point b) {
  return a.real() * b.real() + a.imag() * b.imag();
}

/// Without the care for overflow that makes `std::norm` and `std::abs` slow.
inline float squared(Point a) {
  return dot(a, a);
}

/// Zero stays zero.
inline Point unit(Point a) {
  return a * (1 / std::sqrt(squared(a) + 1e-20F));
}

inline cv::Point pixel(Point place) {
  return {cvRound(place.real()), cvRound(place.imag())};
}

inline Point point(cv::Point pixel) {
  return {static_cast<float>(pixel.x), static_cast<float>(pixel.y)};
}

Plane to_plane(const cv::Mat& grey);

/// A column of weights that add up to 1.
Plane gaussian(double sigma);

/// Gaussian.
Plane blurred(const Plane& plane, double sigma);

/// A Gaussian mean in which each value counts by its weight. `fallback` where none is near.
Plane weighted_mean(const Plane& values, const Plane& weights, double sigma, float fallback = 0);

/// The means of squares of `side` pixels.
Plane pooled(const Plane& plane, int side);

/// Bilinear.
Plane resized(const Plane& plane, cv::Size size);

Plane square_root(const Plane& plane);

/// Reads a plane of at least 2 by 2 between its pixels. Beyond the edge it gives the edge's value.
class Bilinear {
 public:
  explicit Bilinear(const Plane& plane)
      : values_(plane[0]),
        stride_(static_cast<int>(plane.step1())),
        last_(point({plane.cols - 1, plane.rows - 1})) {}

  float operator()(Point place) const {
    // Just short of the last pixel, so that the next one exists.
    const auto within = [](float value, float last) {
      const float low = value > 0 ? value : 0;
      return low < last - 0.001F ? low : last - 0.001F;
    };
    const float x = within(place.real(), last_.real());
    const float y = within(place.imag(), last_.imag());
    const auto left = static_cast<int>(x);
    const auto top = static_cast<int>(y);
    const auto along = [&](int at) {
      return values_[at] + (x - static_cast<float>(left)) * (values_[at + 1] - values_[at]);
    };
    const float above = along(top * stride_ + left);
    return above + (y - static_cast<float>(top)) * (along((top + 1) * stride_ + left) - above);
  }

  [[nodiscard]] bool covers(Point place) const {
    return std::abs(2 * place.real() - last_.real()) <= last_.real() + 1 &&
           std::abs(2 * place.imag() - last_.imag()) <= last_.imag() + 1;
  }

 private:
  const float* values_;
  int stride_;
  Point last_;
};

inline float value_at(const Plane& plane, Point place) {
  return Bilinear(plane)(place);
}

float quantile_of(const Plane& plane, double share);

/// The largest connected part of a mask, with its holes filled.
cv::Mat1b largest_region(const cv::Mat1b& mask);

}  // namespace ipse
