#include "modalities/fingerprint/resolution.hpp"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

#include "media/sample_content.hpp"
#include "modalities/fingerprint/parameters.hpp"
#include "modalities/fingerprint/segmentation.hpp"
#include "signal/planes.hpp"

namespace ipse::fingerprint {
namespace {

using namespace parameters;

constexpr int window_side = 256;

/// The busy middle, faded out to its edges.
Plane window(const cv::Mat& grey) {
  const cv::Rect box = busy_box(grey, window_side);
  Plane faded;
  cv::createHanningWindow(faded, box.size(), CV_32F);
  Plane padded(window_side, window_side, 0.0F);
  cv::multiply(to_plane(grey(box)) - cv::mean(grey(box)), faded, padded(cv::Rect({}, box.size())));
  return padded;
}

/// The power at each whole number of cycles across the window.
Plane ring_powers(const Plane& window) {
  cv::Mat2f spectrum;
  cv::dft(window, spectrum, cv::DFT_COMPLEX_OUTPUT);
  Plane rings(1, window_side / 2, 0.0F);
  for (int y = 0; y < window_side / 2; ++y) {
    for (int x = 0; x < window_side; ++x) {
      const int across = std::min(x, window_side - x);
      const int ring = cvRound(std::sqrt(static_cast<float>(across * across + y * y)));
      if (ring < rings.cols) rings(ring) += spectrum(y, x).dot(spectrum(y, x));
    }
  }
  return rings;
}

struct Peak {
  double period = usual_period;
  double share = 0;
};

/// The band that holds most of the detail, among periods in this range.
Peak strongest(const Plane& rings, double shortest, double longest) {
  constexpr int fewest_cycles = 3;
  constexpr double band = 1.2;  // Ridges lie within this factor of their mean period.
  // Blotches and shading have more power than ridges, but at longer wavelengths.
  const auto detail = [&](int ring) { return rings(ring) * std::sqrt(ring); };
  double total = 1e-9;
  for (int ring = fewest_cycles; ring < rings.cols; ++ring) {
    total += detail(ring);
  }
  Peak best{.period = (shortest + longest) / 2};
  for (int middle = std::max(cvRound(window_side / longest), fewest_cycles + 1);
       middle <= window_side / shortest && middle * band < rings.cols - 1; ++middle) {
    double power = 0;
    double moment = 0;
    for (int ring = cvRound(middle / band); ring <= cvRound(middle * band); ++ring) {
      power += detail(ring);
      moment += detail(ring) * ring;
    }
    if (power / total > best.share) best = {window_side * power / moment, power / total};
  }
  return best;
}

}  // namespace

Resolution find_resolution(const cv::Mat& grey, std::optional<double> given_dpi,
                           double stated_dpi) {
  const Plane rings = ring_powers(window(grey));
  const auto at = [&](double dpi, bool guessed) {
    const double zoom = dpi / working_dpi;
    const auto [period, share] = strongest(rings, least_period * zoom, most_period * zoom);
    return Resolution{dpi, guessed, period / zoom, share};
  };
  if (given_dpi) return at(*given_dpi, false);

  const Peak peak = strongest(rings, usual_period * least_dpi / working_dpi, window_side);
  const auto borne_out = [&](const Resolution& one) {
    const bool plausible = one.guessed
                               ? one.period >= least_usual_period && one.period <= most_usual_period
                               : one.period >= least_period && one.period <= most_period;
    return plausible && one.ridge_share >= least_peak_share * peak.share;
  };
  if (stated_dpi >= least_dpi && stated_dpi <= most_dpi) {
    if (const Resolution stated = at(stated_dpi, false); borne_out(stated)) return stated;
  }
  // Nearly every scanner has one of these, and two prints from one scanner then keep one scale.
  const Resolution common =
      std::ranges::max({at(500, true), at(1000, true)}, {},
                       [&](const Resolution& one) { return borne_out(one) ? one.ridge_share : 0; });
  if (borne_out(common)) return common;
  return at(std::clamp(working_dpi * peak.period / usual_period, least_dpi, most_dpi), true);
}

}  // namespace ipse::fingerprint
