#include "synthetic/writer.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <numbers>

#include "core/random.hpp"

namespace ipse::synthetic {
namespace {

using Complex = std::complex<double>;

constexpr double sampling_seconds = 0.01;
constexpr double speed_spread = 0.28;  // The lognormal's sigma.
constexpr double units_a_letter_height = 1000;

/// One arc as it is carried out.
struct Movement {
  Complex chord;
  double bend;
  double start;
  double median_seconds;
  double pressure_change;
  bool in_air;

  /// How much of it is done, from 0 to 1.
  [[nodiscard]] double progress(double time) const {
    if (time <= start) return 0;
    const double z = std::log((time - start) / median_seconds) / speed_spread;
    return std::erfc(-z / std::numbers::sqrt2) / 2;
  }

  [[nodiscard]] Complex travelled(double share) const {
    return chord * (std::polar(1.0, bend * share) - 1.0) / (std::polar(1.0, bend) - 1.0);
  }
};

Trace sample(const std::vector<Movement>& movements, double first_pressure, Complex placement) {
  const Movement& last = movements.back();
  const auto count = static_cast<int>((last.start + 1.4 * last.median_seconds) / sampling_seconds);
  Trace trace;
  bool lifted = true;
  for (int step = static_cast<int>(0.6 * movements[0].median_seconds / sampling_seconds);
       step < count; ++step) {
    const double time = step * sampling_seconds;
    Complex position;
    double pressure = first_pressure;
    bool in_air = false;
    for (const Movement& movement : movements) {
      const double share = movement.progress(time);
      position += movement.travelled(share);
      pressure += movement.pressure_change * share;
      in_air = in_air || (movement.in_air && share > 0.15 && share < 0.85);
    }
    position *= placement;
    if (!in_air) {
      trace.push_back({.x = std::round(position.real()),
                       .y = std::round(position.imag()),
                       .time = std::round(time * 1000),
                       .pressure = std::round(std::clamp(pressure, 0.05, 1.0) * 1023),
                       .starts_stroke = lifted});
    }
    lifted = in_air;
  }
  return trace;
}

}  // namespace

Writer::Writer(std::uint64_t seed) : seed_(Random(seed).bits()) {
  Random random(seed_);
  const double slant = random.uniform(-0.2, 0.6);
  double along = 0;
  double side = 1;
  for (std::size_t left = 14 + random.index(12); left > 0; --left) {
    const bool in_air = left > 2 && plan_.size() > 2 && random.uniform() < 0.12;
    along += in_air ? random.uniform(0.5, 1.2) : random.uniform(-0.5, 0.9);
    if (random.uniform() < 0.8) side = -side;
    const double height = side * random.uniform(0.15, random.uniform() < 0.25 ? 1.6 : 0.7);
    plan_.push_back({.target = {along + slant * height, height},
                     .bend = random.uniform(-2.4, 2.4),
                     .seconds = random.uniform(0.07, 0.16),
                     .pressure = random.uniform(0.25, 0.9),
                     .in_air = in_air});
  }
}

Trace Writer::sign(std::uint64_t attempt) const {
  return write({.aim = 0.06, .rhythm = 0.07, .pressure = 0.04, .slowness = 1}, 2 * attempt);
}

Trace Writer::forge(std::uint64_t attempt) const {
  return write({.aim = 0.14, .rhythm = 0.35, .pressure = 0.25, .slowness = 1.7}, 2 * attempt + 1);
}

Trace Writer::write(const Hand& hand, std::uint64_t seed) const {
  Random random(seed_ ^ Random(seed).bits());
  const double tempo = hand.slowness * std::exp(random.normal(0, hand.rhythm / 2));
  constexpr double first_pressure = 0.4;
  std::vector<Movement> movements;
  Complex position;
  double pressure = first_pressure;
  double time = 0;
  for (const Arc& arc : plan_) {
    const Complex target =
        arc.target + Complex{random.normal(0, hand.aim), random.normal(0, hand.aim)};
    const double next_pressure = random.normal(arc.pressure, hand.pressure);
    const double seconds = arc.seconds * tempo * std::exp(random.normal(0, hand.rhythm));
    movements.push_back({.chord = target - position,
                         .bend = random.normal(arc.bend, 2 * hand.aim),
                         .start = time,
                         .median_seconds = 0.13 * tempo + seconds / 2,
                         .pressure_change = next_pressure - pressure,
                         .in_air = arc.in_air});
    position = target;
    pressure = next_pressure;
    time += seconds;
  }
  const double size = units_a_letter_height * random.uniform(0.9, 1.1);
  return sample(movements, first_pressure, std::polar(size, random.normal(0, 0.03)));
}

std::string to_csv(const Trace& trace) {
  std::string csv = "x,y,time,pressure,stroke\n";
  int stroke = 0;
  for (const PenPoint& point : trace) {
    stroke += point.starts_stroke ? 1 : 0;
    csv += std::format("{},{},{},{},{}\n", point.x, point.y, point.time.value_or(0),
                       point.pressure.value_or(0), stroke);
  }
  return csv;
}

}  // namespace ipse::synthetic
