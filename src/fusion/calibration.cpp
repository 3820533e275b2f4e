#include "fusion/calibration.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ipse {
namespace {

/// `from` is sorted in `order`, and `value` is not before its first. Past its last, the line goes
/// on.
template <class Order>
double interpolate(std::span<const double> from, std::span<const double> to, double value,
                   Order order) {
  const auto high = std::upper_bound(from.begin(), from.end() - 1, value, order) - from.begin();
  return std::lerp(to[high - 1], to[high],
                   (value - from[high - 1]) / (from[high] - from[high - 1]));
}

}  // namespace

Llr calibrated_llr(const Calibration& calibration, const Comparison& comparison) {
  const auto at_quality = [&](const std::array<double, 3>& weights) {
    return weights[0] + weights[1] * comparison.poorer + weights[2] * comparison.better;
  };
  return {at_quality(calibration.slope) * comparison.score + at_quality(calibration.offset)};
}

Llr at_full_quality(const Calibration& calibration, Llr llr, double quality) {
  return {llr.value - calibration.tail_shift * (1 - quality)};
}

double claimed_exponent(const Calibration& calibration, Llr llr, double quality) {
  llr = at_full_quality(calibration, llr, quality);
  if (!std::isfinite(llr.value) || llr.value < calibration.tail.front()) return 0;
  return interpolate(calibration.tail, Calibration::tail_rates, llr.value, std::less{});
}

double claimed_fmr(const Calibration& calibration, Llr llr, double quality) {
  return std::pow(10.0, claimed_exponent(calibration, llr, quality));
}

Llr llr_at_exponent(const Calibration& calibration, double exponent, double quality) {
  const auto& rates = Calibration::tail_rates;
  return {interpolate(rates, calibration.tail, std::min(exponent, rates.front()), std::greater{}) +
          calibration.tail_shift * (1 - quality)};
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
