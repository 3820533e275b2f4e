#include "modalities/iris/drawing.hpp"

#include <opencv2/imgproc.hpp>

#include <vector>

#include "media/image.hpp"

namespace ipse::iris {
namespace {

cv::Mat tinted(const cv::Mat& grey, const cv::Mat& hidden, cv::Size size) {
  cv::Mat canvas = to_bgr(grey);
  cv::add(canvas, cv::Scalar(-20, -20, 50), canvas, hidden);
  cv::resize(canvas, canvas, size);
  return canvas;
}

}  // namespace

cv::Mat draw(const Eye& eye, const Sheet& sheet) {
  constexpr int zoom = 2;
  cv::Mat canvas = tinted(eye.grey, eye.hidden, eye.grey.size() * zoom);
  for (const Contour& contour : {eye.pupil, eye.limbus}) {
    std::vector<cv::Point> points(Rays::count);
    for (int ray = 0; ray < Rays::count; ++ray) {
      points[ray] = pixel(contour.at(Rays::direction(ray)) * static_cast<float>(zoom));
    }
    cv::polylines(canvas, points, true, {0, 230, 0}, 1, cv::LINE_AA);
  }
  cv::Mat strip;
  cv::normalize(sheet.light, strip, 0, 255, cv::NORM_MINMAX, CV_8U, sheet.clear > 0.5);
  cv::vconcat(canvas, tinted(strip, sheet.clear <= 0.5, {canvas.cols, 3 * strip.rows}), canvas);
  return canvas;
}

}  // namespace ipse::iris
