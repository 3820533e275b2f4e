#pragma once

#include <complex>
#include <cstdint>
#include <string>
#include <vector>

#include "ipse/sample.hpp"

namespace ipse::synthetic {

using Trace = std::vector<PenPoint>;

/// A generated writer, after Plamondon's sigma-lognormal model: the pen's velocity is a sum of
/// overlapping arcs, each with a lognormal speed. The same seeds give the same signatures.
class Writer {
 public:
  explicit Writer(std::uint64_t seed);

  /// The writer's own signature, at 100 points a second, timed in milliseconds.
  [[nodiscard]] Trace sign(std::uint64_t attempt) const;

  /// By someone who has seen it: much the same shape, but slower, and in their own rhythm.
  [[nodiscard]] Trace forge(std::uint64_t attempt) const;

 private:
  struct Arc {
    std::complex<double> target;
    double bend;     ///< Radians turned along the way.
    double seconds;  ///< Until the next arc begins.
    double pressure;
    bool in_air;
  };

  /// How far one attempt departs from the plan.
  struct Hand {
    double aim;
    double rhythm;
    double pressure;
    double slowness;
  };

  [[nodiscard]] Trace write(const Hand& hand, std::uint64_t seed) const;

  std::uint64_t seed_;
  std::vector<Arc> plan_;
};

/// With the columns x, y, time, pressure and stroke. Every point needs a time and a pressure.
std::string to_csv(const Trace& trace);

}  // namespace ipse::synthetic
