#include "fusion/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ipse {

Llr calibrated_llr(const Calibration& calibration, const Comparison& comparison) {
  const auto at_quality = [&](const std::array<double, 3>& weights) {
    return weights[0] + weights[1] * comparison.poorer + weights[2] * comparison.better;
  };
  return {at_quality(calibration.slope) * comparison.score + at_quality(calibration.offset)};
}

Llr at_full_quality(const Calibration& calibration, Llr llr, double quality) {
  return {llr.value - calibration.tail_shift * (1 - quality)};
}

double claimed_fmr(const Calibration& calibration, Llr llr, double quality) {
  llr = at_full_quality(calibration, llr, quality);
  const auto& tail = calibration.tail;
  if (!std::isfinite(llr.value) || llr.value < tail.front()) return 1;
  const auto high = static_cast<std::size_t>(
      std::upper_bound(tail.begin(), tail.end() - 1, llr.value) - tail.begin());
  const double along = (llr.value - tail[high - 1]) / (tail[high] - tail[high - 1]);
  const auto& rates = Calibration::tail_rates;
  return std::pow(10.0, std::lerp(rates[high - 1], rates[high], along));
}

Llr forgery_bar(const Calibration& calibration, double quality) {
  const auto& bars = calibration.forgery_bars;
  if (bars.empty()) return {-std::numeric_limits<double>::infinity()};
  const auto high = std::ranges::lower_bound(bars, quality, {}, &Calibration::ForgeryBar::quality);
  if (high == bars.begin()) return {bars.front().llr};
  if (high == bars.end()) return {bars.back().llr};
  const auto low = high - 1;
  return {
      std::lerp(low->llr, high->llr, (quality - low->quality) / (high->quality - low->quality))};
}

}  // namespace ipse
