#include "modalities/picture_spoiling.hpp"

#include <opencv2/imgproc.hpp>

namespace ipse {

cv::Mat defocused(const cv::Mat& image, double sigma) {
  cv::Mat result;
  cv::GaussianBlur(image, result, {}, sigma);
  return result;
}

cv::Mat dimmed(const cv::Mat& image, double gain, double haze, double noise, Random& random) {
  cv::Mat grain(image.size(), CV_32FC(image.channels()));
  cv::RNG(random.bits()).fill(grain, cv::RNG::NORMAL, 0, noise);
  cv::Mat result;
  cv::addWeighted(image, gain, grain, 1, haze, result, CV_8U);
  return result;
}

}  // namespace ipse
