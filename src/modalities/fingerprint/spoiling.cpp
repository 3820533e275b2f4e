#include "modalities/fingerprint/spoiling.hpp"

#include "media/image.hpp"
#include "modalities/fingerprint/records.hpp"
#include "modalities/fingerprint/segmentation.hpp"
#include "modalities/picture_spoiling.hpp"

namespace ipse::fingerprint {
namespace {

cv::Mat partial(const cv::Mat& grey, Random& random) {
  const cv::Rect middle = busy_box(grey, cvRound(random.uniform(160, 230)));
  const cv::Point shift{cvRound(random.uniform(-30, 30)), cvRound(random.uniform(-30, 30))};
  return grey((middle + shift) & cv::Rect({}, grey.size()));
}

cv::Mat faint(const cv::Mat& grey, Random& random) {
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(grey(busy_box(grey, 128)), mean, deviation);
  const double noise = deviation[0] * random.uniform(0.15, 0.4);
  return defocused(dimmed(defocused(grey, 1.3), 0.5, 60, noise, random), 1);
}

}  // namespace

std::vector<SpoiledSample> spoil(const cv::Mat& grey, const Print& print, Random& random) {
  const auto at_500_dpi = [](const cv::Mat& image) {
    return sample_of("fingerprint", image).with_dpi(parameters::working_dpi);
  };
  return {{"partial", at_500_dpi(partial(grey, random))},
          {"faint", at_500_dpi(faint(grey, random))},
          {"unscaled", sample_of("fingerprint", rescale(grey, random.uniform(0.85, 1.5)))},
          {"record", Sample::from_bytes("fingerprint", write_record(print, Standard::iso))}};
}

}  // namespace ipse::fingerprint
