#include "modalities/retina/spoiling.hpp"

#include <opencv2/imgproc.hpp>

#include "media/image.hpp"
#include "modalities/picture_spoiling.hpp"

namespace ipse::retina {
namespace {

Sample framed(const cv::Mat& image, const Field& field) {
  cv::Mat result = cv::Mat::zeros(image.size(), image.type());
  image.copyTo(result, field.inside);
  return sample_of("retina", result);
}

/// What comes into view is plain.
cv::Mat turned_aside(const Field& field, Random& random) {
  const cv::Scalar plain = cv::mean(field.image, field.inside);
  cv::Mat moved(field.image.size(), field.image.type(), plain);
  field.image.copyTo(moved, field.inside);
  const cv::Matx23d shift{1, 0, random.uniform(-70, 70), 0, 1, random.uniform(-40, 40)};
  cv::warpAffine(moved.clone(), moved, shift, moved.size(), cv::INTER_LINEAR, cv::BORDER_CONSTANT,
                 plain);
  return moved;
}

}  // namespace

std::vector<SpoiledSample> spoil(const Field& field, Random& random) {
  const cv::Mat soft = defocused(field.image, random.uniform(0.7, 1.5));
  return {{"hazy", framed(dimmed(soft, 0.7, 25, random.uniform(0.3, 1), random), field)},
          {"aside", framed(turned_aside(field, random), field)}};
}

}  // namespace ipse::retina
