#include "modalities/signature_pen/resampling.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "core/statistics.hpp"
#include "modalities/signature_pen/parameters.hpp"
#include "signal/smoothing.hpp"

namespace ipse::signature_pen {
namespace {

using namespace parameters;

/// The time from each point to the next, in the device's units. Clocks tick coarsely and step
/// back, so points under one tick share the time to the next. Empty if the clock never moves.
Secret<double> time_steps(const PenTrace& trace) {
  Secret<double> steps(trace.size() - 1);
  std::size_t tick = 0;
  for (std::size_t i = 1; i < trace.size(); ++i) {
    const double elapsed = trace[i].time.value_or(0) - trace[tick].time.value_or(0);
    if (trace[i].starts_stroke) {
      steps[i - 1] = std::max(elapsed, 0.0);
      tick = i;
    } else if (elapsed > 0) {
      std::ranges::fill(std::span(steps).subspan(tick, i - tick),
                        elapsed / static_cast<double>(i - tick));
      tick = i;
    }
  }
  return quantile(steps, 0.5) > 0 ? steps : Secret<double>{};
}

/// Devices sample at 4 Hz to 4 kHz, which tells seconds from milli-, micro- and nanoseconds.
double seconds_per_unit(double usual_step) {
  return std::pow(1000.0, -std::ceil(std::log(usual_step / 0.25) / std::log(1000.0)));
}

/// Each point's time in seconds. Lifts are cut short, as writers dawdle in the air at random.
Secret<double> writing_clock(const PenTrace& trace, Secret<double> steps) {
  const double unit = seconds_per_unit(quantile(steps, 0.5));
  const double usual = quantile(steps, 0.5) * unit;
  Secret<double> clock{0};
  for (const auto& [i, step] : std::views::enumerate(steps)) {
    const bool lifted =
        trace[i + 1].starts_stroke || step * unit > std::max(lift_seconds, lift_steps * usual);
    clock.push_back(clock.back() + (lifted ? lift_becomes_seconds : std::max(step * unit, 1e-6)));
  }
  return clock;
}

/// Interpolates finely and then averages, so that a long signature does not alias. The values are
/// taken from `origin` in units of `scale` while still in double precision.
template <class Channel>
Series evenly(const PenTrace& trace, const Secret<double>& clock, Channel channel, double origin,
              double scale) {
  constexpr Eigen::Index fine = 8;
  Series values = Series::Zero(points);
  std::size_t next = 1;
  for (Eigen::Index k = 0; k < points * fine; ++k) {
    const double time = clock.back() * (static_cast<double>(k) + 0.5) / (points * fine);
    while (next + 1 < clock.size() && clock[next] < time) {
      ++next;
    }
    const double share = (time - clock[next - 1]) / (clock[next] - clock[next - 1]);
    const double value =
        std::lerp(std::invoke(channel, trace[next - 1]), std::invoke(channel, trace[next]), share);
    values[k / fine] += static_cast<float>((value - origin) / scale / fine);
  }
  return values;
}

}  // namespace

Signature resample(const PenTrace& trace) {
  const Secret<double> steps = time_steps(trace);
  const Secret<double> clock =
      writing_clock(trace, steps.empty() ? Secret<double>(trace.size() - 1, 0.01) : steps);
  const auto range = [&](auto channel) {
    return std::ranges::minmax(trace | std::views::transform(channel));
  };

  const auto [left, right] = range(&PenPoint::x);
  const auto [bottom, top] = range(&PenPoint::y);
  const double extent = std::max(right - left, top - bottom);
  Signature signature;
  signature.x = evenly(trace, clock, &PenPoint::x, left, extent);
  signature.y = evenly(trace, clock, &PenPoint::y, bottom, extent);
  const float size = std::hypot(deviation(signature.x), deviation(signature.y)) + 1e-9F;
  signature.x = (signature.x - signature.x.mean()) / size;
  signature.y = (signature.y - signature.y.mean()) / size;

  // Browsers report one fixed pressure for a mouse or a finger.
  const auto pressure = [](const PenPoint& point) { return point.pressure.value_or(0); };
  const auto [lightest, hardest] = range(pressure);
  if (lightest > 0 && hardest > lightest) {
    signature.pressure = evenly(trace, clock, pressure, 0, hardest);
    signature.pressure /= signature.pressure.mean();
  }
  signature.seconds = steps.empty() ? 0 : static_cast<float>(clock.back());
  return signature;
}

}  // namespace ipse::signature_pen
