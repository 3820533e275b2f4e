#include "modalities/face/spoiling.hpp"

#include <opencv2/imgproc.hpp>

#include "modalities/face/alignment.hpp"

namespace ipse::face {
namespace {

Sample as_sample(const cv::Mat& bgr) {
  return Sample::face({{bgr.data, bgr.total() * 3}, bgr.cols, bgr.rows, PixelFormat::bgr});
}

cv::Mat blurred(const cv::Mat& image, double unit, Random& random) {
  cv::Mat result;
  cv::GaussianBlur(image, result, {}, unit * random.uniform(1.5, 4.5));
  return result;
}

cv::Mat darkened(const cv::Mat& image, Random& random) {
  cv::Mat noise(image.size(), CV_32FC3);
  cv::RNG(random.bits()).fill(noise, cv::RNG::NORMAL, 0, random.uniform(2, 8));
  cv::Mat result;
  cv::addWeighted(image, random.uniform(0.12, 0.4), noise, 1, 0, result, CV_8U);
  return result;
}

cv::Mat covered(const cv::Mat& image, const Landmarks& landmarks, double unit, Random& random) {
  const cv::Point2d centre = (landmarks[2] + landmarks[3] + landmarks[4]) / 3;
  const cv::Point2d reach{unit * random.uniform(20, 35), unit * random.uniform(12, 24)};
  const cv::Scalar tint{random.uniform(-40, 40), random.uniform(-40, 40), random.uniform(-40, 40)};
  cv::Mat result = image.clone();
  cv::rectangle(result, centre - reach, centre + reach,
                cv::Scalar::all(random.uniform(0, 255)) + tint, cv::FILLED);
  return result;
}

}  // namespace

std::vector<SpoiledSample> spoil(const cv::Mat& image, const Landmarks& landmarks, Random& random) {
  const double unit = aligned_extent(landmarks) / parameters::aligned_side;  // An aligned pixel.
  return {{"blurred", as_sample(blurred(image, unit, random))},
          {"dark", as_sample(darkened(image, random))},
          {"covered", as_sample(covered(image, landmarks, unit, random))}};
}

}  // namespace ipse::face
