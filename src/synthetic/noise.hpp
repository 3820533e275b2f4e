#pragma once

#include "core/random.hpp"
#include "signal/planes.hpp"

namespace ipse::synthetic {

/// Smooth noise of deviation 1, whose blobs are about `grain` pixels across.
Plane smooth_noise(cv::Size size, cv::Size2f grain, Random& random);

inline float between(Random& random, double low, double high) {
  return static_cast<float>(random.uniform(low, high));
}

/// Within `reach` of zero each way.
inline Point scattered(Random& random, double reach) {
  return Point{between(random, -reach, reach), between(random, -reach, reach)};
}

/// Different for each pair of a subject and an attempt.
inline Random random_for(std::uint64_t subject, std::uint64_t attempt) {
  return Random(Random(subject).bits() + attempt);
}

}  // namespace ipse::synthetic
