#include "modalities/face/spoiling.hpp"

#include <opencv2/imgproc.hpp>

#include "media/image.hpp"
#include "modalities/face/alignment.hpp"
#include "modalities/picture_spoiling.hpp"

namespace ipse::face {
namespace {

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
  const double gain = random.uniform(0.12, 0.4);
  return {{"blurred", sample_of("face", defocused(image, unit * random.uniform(1.5, 4.5)))},
          {"dark", sample_of("face", dimmed(image, gain, 0, random.uniform(2, 8), random))},
          {"covered", sample_of("face", covered(image, landmarks, unit, random))}};
}

}  // namespace ipse::face
