#pragma once

#include <cstdint>
#include <vector>

#include "signal/planes.hpp"

namespace ipse::synthetic {

struct Impression {
  cv::Mat1b picture;            ///< At 500 dpi, with dark ridges.
  std::vector<Point> minutiae;  ///< Those that touched the glass, as they lie in the picture.
};

/// A finger that belongs to no one: an arch, a loop or a whorl, whose ridges are grown from noise
/// along its flow (Cappelli, Maio and Maltoni, 2002).
class Finger {
 public:
  explicit Finger(std::uint64_t seed);

  /// Each attempt has its own place, turn, stretch, pressure, creases and noise.
  [[nodiscard]] Impression press(std::uint64_t attempt) const;

 private:
  std::uint64_t seed_;
  Plane ridges_;
  std::vector<Point> minutiae_;
};

}  // namespace ipse::synthetic
