#pragma once

#include <cstdint>

#include "signal/planes.hpp"

namespace ipse::synthetic {

/// A retina that belongs to no one: vessels that branch from the optic disc, and arch around the
/// macula.
class Fundus {
 public:
  explicit Fundus(std::uint64_t seed);

  /// BGR, 640 by 512. Each attempt has its own gaze, roll, light and noise.
  [[nodiscard]] cv::Mat shoot(std::uint64_t attempt) const;

 private:
  std::uint64_t seed_;
  Plane shade_;  ///< 1 on the plain retina, less on a vessel, more on the disc.
};

}  // namespace ipse::synthetic
