#include "synthetic/noise.hpp"

#include <opencv2/imgproc.hpp>

namespace ipse::synthetic {

Plane smooth_noise(cv::Size size, cv::Size2f grain, Random& random) {
  Plane knots(cvCeil(static_cast<float>(size.height) / grain.height) + 1,
              cvCeil(static_cast<float>(size.width) / grain.width) + 1);
  cv::RNG(random.bits()).fill(knots, cv::RNG::NORMAL, 0, 1.15);
  Plane noise;
  cv::resize(knots, noise, size, 0, 0, cv::INTER_CUBIC);
  return noise;
}

}  // namespace ipse::synthetic
