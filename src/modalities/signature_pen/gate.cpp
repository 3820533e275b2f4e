#include "modalities/signature_pen/gate.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "modalities/signature_pen/parameters.hpp"

namespace ipse::signature_pen {
namespace {

using namespace parameters;

constexpr Refusal dot{"dot", "the signature is blank, or only a dot"};

bool is_finite(const PenPoint& point) {
  // Differences of numbers below this are finite too.
  const auto sane = [](double value) { return std::abs(value) < 1e30; };
  return sane(point.x) && sane(point.y) && sane(point.time.value_or(0)) &&
         sane(point.pressure.value_or(0));
}

/// The ink's deviation across its main axis, over that along it.
double breadth(const Signature& signature) {
  const double xx = signature.x.square().mean();
  const double yy = signature.y.square().mean();
  const double xy = (signature.x * signature.y).mean();
  const double difference = std::hypot(xx - yy, 2 * xy);
  return std::sqrt(std::max(xx + yy - difference, 0.0) / (xx + yy + difference + 1e-12));
}

/// How often the pen turns back by more than a tremor.
int turns(const Series& position) {
  int count = 0;
  float direction = 0;
  float furthest = position[0];
  for (const float value : position) {
    const float moved = value - furthest;
    if (moved * direction > 0) {
      furthest = value;
    } else if (std::abs(moved) > turn_depth) {
      count += direction != 0 ? 1 : 0;
      direction = moved;
      furthest = value;
    }
  }
  return count;
}

/// The share of the movement that is jitter from one point to the next, with no direction to it.
double jitter(const PenTrace& trace) {
  double moved = 1e-300;
  double swerved = 0;
  for (std::size_t i = 2; i < trace.size(); ++i) {
    if (trace[i].starts_stroke || trace[i - 1].starts_stroke) continue;
    moved += std::hypot(trace[i].x - trace[i - 2].x, trace[i].y - trace[i - 2].y);
    swerved += std::hypot(trace[i].x - 2 * trace[i - 1].x + trace[i - 2].x,
                          trace[i].y - 2 * trace[i - 1].y + trace[i - 2].y);
  }
  return swerved / moved;
}

}  // namespace

Gated<void> gate(const PenTrace& trace, Findings& findings) {
  findings.push_back({"points", static_cast<double>(trace.size())});
  if (!std::ranges::all_of(trace, is_finite)) return std::unexpected(not_finite);
  std::set<std::pair<double, double>> places;
  for (const PenPoint& point : trace) {
    if (places.size() < fewest_points) places.emplace(point.x, point.y);
  }
  // With no units to go by, a resting pen shows as a trace that is all jitter.
  if (places.size() < fewest_points || jitter(trace) > most_jitter) return std::unexpected(dot);
  return {};
}

Gated<void> gate(const Signature& signature, Findings& findings) {
  const double broad = breadth(signature);
  const int turn_count = turns(signature.x) + turns(signature.y);
  if (signature.seconds > 0) findings.push_back({"writing_seconds", signature.seconds});
  findings.insert(findings.end(), {{"has_pressure", signature.pressure.size() > 0 ? 1.0 : 0.0},
                                   {"breadth", broad},
                                   {"turns", static_cast<double>(turn_count)}});
  if (broad < least_breadth) {
    return std::unexpected(Refusal{"straight_line", "the signature is only a straight line"});
  }
  if (turn_count < fewest_turns) {
    return std::unexpected(
        Refusal{"too_simple", "the signature is so simple that anyone could draw it"});
  }
  return {};
}

}  // namespace ipse::signature_pen
