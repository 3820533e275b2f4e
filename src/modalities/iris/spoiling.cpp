#include "modalities/iris/spoiling.hpp"

#include <opencv2/imgproc.hpp>

#include "media/image.hpp"
#include "modalities/picture_spoiling.hpp"

namespace ipse::iris {
namespace {

cv::Mat half_shut(const Eye& eye, Random& random) {
  const cv::Size axes(eye.grey.cols, eye.grey.rows * 3 / 4);
  const cv::Point centre =
      pixel(eye.pupil.centre) + cv::Point(0, axes.height - cvRound(random.uniform(10, 35)));
  cv::Mat1b open(eye.grey.size(), 0);
  cv::ellipse(open, centre, axes, 0, 0, 360, 255, cv::FILLED);
  cv::Mat result(eye.grey.size(), CV_8U, random.uniform(120, 200));
  eye.grey.copyTo(result, open);
  return result;
}

}  // namespace

std::vector<SpoiledSample> spoil(const Eye& eye, Random& random) {
  const cv::Mat afar = rescale(eye.grey, random.uniform(0.4, 0.6));
  return {{"blurred", sample_of("iris", defocused(eye.grey, random.uniform(1.5, 3.5)))},
          {"far", sample_of("iris", dimmed(afar, 0.7, 0, random.uniform(1, 3), random))},
          {"half shut", sample_of("iris", half_shut(eye, random))}};
}

}  // namespace ipse::iris
