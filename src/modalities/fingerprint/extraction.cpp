#include "modalities/fingerprint/extraction.hpp"

#include <algorithm>

#include "modalities/fingerprint/enhancement.hpp"
#include "modalities/fingerprint/frequency.hpp"
#include "modalities/fingerprint/minutiae.hpp"
#include "modalities/fingerprint/orientation.hpp"
#include "modalities/fingerprint/segmentation.hpp"

namespace ipse::fingerprint {
namespace {

using namespace parameters;

/// For each block, the share of the flattened picture that the wave explains.
Plane clarity_of(const Wave& wave) {
  const Plane amplitude = pooled(wave.amplitude(), block / Wave::stride);
  return blurred(amplitude, clarity_sigma / block) / std::numbers::sqrt2;
}

Plane quality_of(const Plane& clarity, const Plane& depth) {
  Plane quality = cv::min(cv::max((clarity - clear_low) / (clear_high - clear_low), 0.0), 1.0);
  return quality.setTo(0, depth == 0);
}

void sample_cells(const Wave& wave, const Plane& periods, const Plane& quality, Print& print) {
  constexpr int step = Print::cell_side / Wave::stride;
  constexpr int samples = block / Wave::stride;
  print.grid = {(wave.real.cols - 1) / step + 1, (wave.real.rows - 1) / step + 1};
  for (int y = 0; y < wave.real.rows; y += step) {
    for (int x = 0; x < wave.real.cols; x += step) {
      print.cells.push_back({wave.normals(y, x), periods(y, x), std::arg(wave.at(y, x)),
                             quality(y / samples, x / samples)});
    }
  }
}

}  // namespace

Print extract(const cv::Mat& grey, float period) {
  const cv::Rect box = busy_box(grey, largest_side);
  const auto [ridges, contrast] = flatten(grey(box));
  const Plane normals = estimate_orientation(ridges).angles(box.size() / Wave::stride);

  period = std::clamp(period, least_period, most_period);
  const Plane periods =
      estimate_periods(enhance(ridges, normals, Plane(normals.size(), period)), period);
  const Wave wave = enhance(ridges, normals, periods);

  const Plane clarity = clarity_of(wave);
  const Plane depth = segment(contrast, clarity);
  const Plane quality = quality_of(clarity, depth);

  Print print;
  print.picture = grey.size();
  print.origin = box.tl();
  print.minutiae = find_minutiae(wave, quality, depth);
  print.keep_best_minutiae();
  sample_cells(wave, periods, quality, print);
  return print;
}

}  // namespace ipse::fingerprint
