#pragma once

#include <opencv2/core.hpp>

#include "media/image.hpp"
#include "support/support.hpp"

namespace ipse::test {

/// For the traits that need no model.
class WithoutModels : public WithModels {
 protected:
  void SetUp() override {}

  /// As `ipse compare` decides.
  [[nodiscard]] bool accepts(const Sample& reference, const Sample& probe) const;
  [[nodiscard]] double llr(const Sample& reference, const Sample& probe) const;
  /// NaN if it was not measured.
  [[nodiscard]] double finding(const Sample& sample, std::string_view name) const;
};

/// Skips a test, saying so, where the real samples are missing.
class WithRealSamples : public WithoutModels {
 protected:
  void SetUp() override;
};

/// Of generated people. A print comes with its resolution.
cv::Mat print_picture(int finger, int attempt);
Sample print(int finger, int attempt);
Sample iris(int eye, int attempt);
Sample retina(int eye, int attempt);

/// About its middle, with corners of its first pixel's shade.
cv::Mat turned(const cv::Mat& image, double degrees);

/// Grey, with blobs of about `grain` pixels.
cv::Mat noise_picture(cv::Size size, float grain, int seed);

}  // namespace ipse::test
