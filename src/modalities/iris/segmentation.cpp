#include "modalities/iris/segmentation.hpp"

#include <opencv2/imgproc.hpp>

#include "media/image.hpp"
#include "modalities/iris/boundaries.hpp"
#include "modalities/iris/occlusion.hpp"
#include "modalities/iris/parameters.hpp"
#include "modalities/iris/search.hpp"

namespace ipse::iris {
namespace {

using namespace parameters;

cv::Mat reddish_grey(const cv::Mat& image) {
  if (image.channels() == 1) return image;
  cv::Mat grey;
  cv::transform(image, grey, cv::Matx13f(0, 1 - red_share, red_share));
  return grey;
}

Eye close_up(const cv::Mat& grey, const Rings& rings) {
  const float zoom = close_radius / rings.limbus.radius;
  const Point middle(close_side / 2.0F, close_side / 2.0F);
  Eye eye;
  eye.diameter = 2 * rings.limbus.radius;
  eye.limbus = {.centre = middle, .radius = close_radius};
  eye.pupil = {.centre = middle + zoom * (rings.pupil.centre - rings.limbus.centre),
               .radius = zoom * rings.pupil.radius};

  // Shrinking by more than half would skip pixels.
  cv::Mat source = grey;
  float step = 1;
  while (zoom * step < 0.6F) {
    cv::pyrDown(source, source);
    step *= 2;
  }
  const Point corner = middle - zoom * rings.limbus.centre;
  const cv::Matx23f map(zoom * step, 0, corner.real(), 0, zoom * step, corner.imag());
  cv::warpAffine(source, eye.grey, map, {close_side, close_side}, cv::INTER_LINEAR,
                 cv::BORDER_REPLICATE);
  eye.hidden = cv::Mat1b(eye.grey.size(), 255);
  const Point far =
      corner + zoom * Point(static_cast<float>(grey.cols), static_cast<float>(grey.rows));
  eye.hidden(cv::Rect(pixel(corner), pixel(far)) & cv::Rect({}, eye.grey.size())) = 0;
  return eye;
}

}  // namespace

Eye segment(const cv::Mat& image) {
  const cv::Mat grey = reddish_grey(image);
  Eye eye = close_up(grey, find_rings(grey));
  hide_glints(eye);

  const Plane sharp = blurred(eye.light, pupil_blur);
  const Plane soft = blurred(eye.light, limbus_blur);
  eye.pupil = trace_boundary(eye, sharp, eye.pupil, pupil_stiffness);
  hide_lids_and_lashes(eye);
  eye.pupil = trace_boundary(eye, sharp, eye.pupil, pupil_stiffness);
  eye.limbus = trace_boundary(eye, soft, eye.limbus, limbus_stiffness);
  return eye;
}

}  // namespace ipse::iris
