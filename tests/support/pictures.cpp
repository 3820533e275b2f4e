#include "support/pictures.hpp"

#include <opencv2/geometry/2d.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <limits>
#include <map>
#include <mutex>

#include "synthetic/eye.hpp"
#include "synthetic/finger.hpp"
#include "synthetic/fundus.hpp"
#include "synthetic/noise.hpp"

namespace ipse::test {

bool WithoutModels::accepts(const Sample& reference, const Sample& probe) const {
  const std::array evidence{
      encoder_.compare(std::array{encoded(reference)}, std::array{encoded(probe)})};
  return Fuser(options_).decide(evidence).accepted();
}

double WithoutModels::llr(const Sample& reference, const Sample& probe) const {
  return encoder_.compare(std::array{encoded(reference)}, std::array{encoded(probe)}).llr.value;
}

double WithoutModels::finding(const Sample& sample, std::string_view name) const {
  const std::vector<Finding> findings = encoder_.encode(sample).findings;
  const auto found = std::ranges::find(findings, name, &Finding::name);
  return found == findings.end() ? std::numeric_limits<double>::quiet_NaN() : found->value;
}

void WithRealSamples::SetUp() {
  if (!fs::is_directory(data_folder())) GTEST_SKIP() << "no real samples; set IPSE_DATA";
}

cv::Mat print_picture(int finger, int attempt) {
  // Growing a finger takes far longer than pressing it.
  static std::mutex mutex;
  static std::map<int, synthetic::Finger> fingers;
  const std::scoped_lock lock(mutex);
  return fingers.try_emplace(finger, finger).first->second.press(attempt).picture;
}

Sample print(int finger, int attempt) {
  return sample_of("fingerprint", print_picture(finger, attempt)).with_dpi(500);
}

Sample iris(int eye, int attempt) {
  return sample_of("iris", synthetic::Eye(eye).shoot(attempt).picture);
}

Sample retina(int eye, int attempt) {
  return sample_of("retina", synthetic::Fundus(eye).shoot(attempt));
}

cv::Mat turned(const cv::Mat& image, double degrees) {
  cv::Mat result;
  cv::warpAffine(image, result, cv::getRotationMatrix2D(cv::Point(image.size() / 2), degrees, 1),
                 image.size(), cv::INTER_CUBIC, cv::BORDER_CONSTANT,
                 cv::mean(image(cv::Rect(0, 0, 1, 1))));
  return result;
}

cv::Mat noise_picture(cv::Size size, float grain, int seed) {
  Random random(seed);
  cv::Mat picture;
  synthetic::smooth_noise(size, {grain, grain}, random).convertTo(picture, CV_8U, 45, 128);
  return picture;
}

}  // namespace ipse::test
