#include "modalities/fingerprint/enhancement.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <vector>

#include "modalities/fingerprint/parameters.hpp"
#include "signal/vectors.hpp"

namespace ipse::fingerprint {
namespace {

using namespace parameters;

constexpr int side = 24;
constexpr int taps = side * side;
constexpr int angle_steps = 32;
constexpr int period_steps = 10;
constexpr float shortest_period = 5.5F;
constexpr float pixel_unit = 1024;
constexpr float tap_unit = 65536;

/// The even filter, then the odd one.
using FilterPair = std::array<std::int16_t, 2 * taps>;

FilterPair make_filters(float angle, float period) {
  const Point normal = std::polar(1.0F, angle);
  const Point step = std::polar(1.0F, -2 * pi / period * normal.real());
  std::array<float, taps> envelope{};
  std::array<Point, taps> carrier{};
  float total = 0;
  Point mean;
  for (int i = 0; i < taps; ++i) {
    const int row = i / side;
    const Point offset(static_cast<float>(i % side) - side / 2.0F,
                       static_cast<float>(row) - side / 2.0F);
    const Point turned = offset * std::conj(normal);
    const Point spread(turned.real() / (across_sigma * period), turned.imag() / along_sigma);
    // The first row and column have no opposite.
    envelope[i] = row == 0 || i % side == 0 ? 0 : std::exp(-squared(spread) / 2);
    carrier[i] =
        i % side == 0 ? std::polar(1.0F, -2 * pi / period * turned.real()) : carrier[i - 1] * step;
    total += envelope[i];
    mean += envelope[i] * carrier[i];
  }
  FilterPair filters{};
  for (int i = 0; i < taps; ++i) {
    const Point tap = 2 * tap_unit / total * envelope[i] * (carrier[i] - mean / total);
    filters[i] = cv::saturate_cast<std::int16_t>(tap.real());
    filters[taps + i] = cv::saturate_cast<std::int16_t>(tap.imag());
  }
  return filters;
}

/// Each period's filters are made when a print first needs them.
class FilterBank {
 public:
  const FilterPair& nearest(float angle, float period) {
    const int size = std::clamp(cvRound(period - shortest_period), 0, period_steps - 1);
    if (made_[size] == nullptr) made_[size] = shared(size).data();
    return made_[size][std::min(static_cast<int>(angle * (angle_steps / pi)), angle_steps - 1)];
  }

 private:
  static const std::vector<FilterPair>& shared(int size) {
    static std::array<std::once_flag, period_steps> once;
    static std::array<std::vector<FilterPair>, period_steps> filters;
    std::call_once(once[size], [&] {
      for (int step = 0; step < angle_steps; ++step) {
        filters[size].push_back(make_filters((static_cast<float>(step) + 0.5F) * pi / angle_steps,
                                             shortest_period + static_cast<float>(size)));
      }
    });
    return filters[size];
  }

  std::array<const FilterPair*, period_steps> made_{};
};

}  // namespace

Plane Wave::amplitude() const {
  Plane length;
  cv::magnitude(real, imaginary, length);
  return length;
}

Wave enhance(const Plane& ridges, const Plane& normals, const Plane& periods) {
  constexpr float loudest = 8;  // So that no sum overflows.
  cv::Mat1s padded;
  Plane(cv::min(cv::max(ridges, -loudest), loudest)).convertTo(padded, CV_16S, pixel_unit);
  cv::copyMakeBorder(padded, padded, side / 2, side / 2, side / 2, side / 2, cv::BORDER_CONSTANT);

  const int stride = ridges.cols / normals.cols;
  Wave wave{Plane(normals.size()), Plane(normals.size()), normals};
  FilterBank bank;
  // In a strip as wide as a filter, each patch is one run of memory.
  std::vector<std::int16_t> strip(static_cast<std::size_t>(padded.rows) * side);
  for (int x = 0; x < normals.cols; ++x) {
    for (int y = 0; y < padded.rows; ++y) {
      std::copy_n(&padded(y, x * stride), side, &strip[y * side]);
    }
    for (int y = 0; y < normals.rows; ++y) {
      std::array<std::int32_t, 2> sums{};
      dot_products(std::span(strip).subspan(y * stride * side, taps),
                   bank.nearest(normals(y, x), periods(y, x)), sums);
      wave.real(y, x) = static_cast<float>(sums[0]) / (pixel_unit * tap_unit);
      wave.imaginary(y, x) = static_cast<float>(sums[1]) / (pixel_unit * tap_unit);
    }
  }
  return wave;
}

}  // namespace ipse::fingerprint
