#include "modalities/signature_pen/time_functions.hpp"

#include <numbers>

#include "modalities/signature_pen/parameters.hpp"
#include "signal/smoothing.hpp"
#include "signal/time_warping.hpp"

namespace ipse::signature_pen {
namespace {

using namespace parameters;

constexpr Eigen::Index vertical_rows = 3;

}  // namespace

Series rate_of_change(const Series& values) {
  return derivative(smoothed(values, smoothing));
}

TimeFunctions::TimeFunctions(const Signature& signature, std::array<RowMatrix, 2> learned)
    : rows_(signature.pressure.size() > 0 ? pressure_row + 2 : pressure_row, points),
      learned_(std::move(learned)),
      seconds_(signature.seconds) {
  const Series vx = rate_of_change(signature.x);
  const Series vy = rate_of_change(signature.y);
  // The floor keeps a resting pen's direction from being noise.
  Series speed = (vx.square() + vy.square()).sqrt();
  speed += 0.1F * speed.mean() + 1e-9F;
  constexpr float to_unit_deviation = std::numbers::sqrt2_v<float>;

  // The vertical rows come first, so that they can be turned over together.
  rows_.topRows(pressure_row) << standardised(signature.y), standardised(vy),
      to_unit_deviation * vy / speed, standardised(signature.x), standardised(vx),
      to_unit_deviation * vx / speed, standardised(speed.log());
  if (has_pressure()) {
    constexpr float usual_deviation = 1.0F / 3;
    rows_.bottomRows(2) << signature.pressure / usual_deviation,
        standardised(rate_of_change(signature.pressure));
  }
}

TimeFunctions TimeFunctions::oriented_like(const TimeFunctions& guide) const {
  constexpr Eigen::Index coarseness = 3;
  const auto coarse = [](const TimeFunctions& functions) -> RowMatrix {
    return functions.rows(Channels::plain)(Eigen::placeholders::all,
                                           Eigen::seq(1, points - 1, coarseness));
  };
  const RowMatrix target = coarse(guide);
  const auto distance = [&](const TimeFunctions& functions) {
    return warp(target, coarse(functions), hold_penalty, warping_band / coarseness).distance;
  };
  TimeFunctions turned = *this;
  turned.rows_.topRows(vertical_rows) *= -1;
  turned.learned_[0].swap(turned.learned_[1]);
  return distance(turned) < distance(*this) ? turned : *this;
}

}  // namespace ipse::signature_pen
