#pragma once

#include <cstdint>

#include "signal/planes.hpp"

namespace ipse::synthetic {

enum class Light : std::uint8_t { near_infrared, visible };

struct EyeShot {
  cv::Mat picture;  ///< 640 by 480; grey in near infrared, else BGR.
  Point pupil_centre;
  float pupil_radius = 0;
  Point iris_centre;
  float iris_radius = 0;
};

/// An eye that belongs to no one.
class Eye {
 public:
  explicit Eye(std::uint64_t seed);

  /// Each attempt has its own distance, roll, pupil, lids, lashes, glint and noise. `opening` is
  /// the gap between the lids, as a share of the usual.
  [[nodiscard]] EyeShot shoot(std::uint64_t attempt, Light light = Light::near_infrared,
                              float opening = 1) const;

 private:
  std::uint64_t seed_;
  Plane stroma_;  ///< The iris's brightness; rows run outwards, and columns around.
  Point pupil_offset_;
  cv::Scalar colour_;
};

}  // namespace ipse::synthetic
