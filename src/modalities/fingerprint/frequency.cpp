#include "modalities/fingerprint/frequency.hpp"

#include "modalities/fingerprint/parameters.hpp"

namespace ipse::fingerprint {

using namespace parameters;

Plane estimate_periods(const Wave& wave, float fallback) {
  constexpr int samples = block / Wave::stride;
  const cv::Size size = wave.real.size() / samples;
  Plane turns(size);
  Plane weights(size);
  for (int row = 0; row < size.height; ++row) {
    for (int column = 0; column < size.width; ++column) {
      const int y = row * samples;
      const int x = column * samples;
      const float normal = wave.normals(y, x);
      const auto at = [&](int down, int right) { return wave.facing(normal, y + down, x + right); };
      const Point across = at(0, 1) * std::conj(at(0, 0)) + at(1, 1) * std::conj(at(1, 0));
      const Point down = at(1, 0) * std::conj(at(0, 0)) + at(1, 1) * std::conj(at(0, 1));
      const auto degrees = [](Point step) {
        return cv::fastAtan2(std::abs(step.imag()), step.real());
      };
      turns(row, column) =
          std::sqrt(squared({degrees(across), degrees(down)})) / 360 / Wave::stride;
      weights(row, column) = squared(across) + squared(down);
    }
  }
  const Plane frequency = weighted_mean(turns, weights, period_sigma / block, 1 / fallback);
  return resized(1 / cv::max(frequency, 0.05), wave.real.size());
}

}  // namespace ipse::fingerprint
