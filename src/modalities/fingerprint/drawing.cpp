#include "modalities/fingerprint/drawing.hpp"

#include <opencv2/imgproc.hpp>

#include <algorithm>

#include "media/image.hpp"

namespace ipse::fingerprint {

cv::Mat draw(const Print& print, const cv::Mat& grey) {
  constexpr float zoom = 2;
  const auto side = [](int length) {
    return std::clamp(length, 256, 2 * parameters::largest_side);
  };
  const cv::Mat ground =
      grey.empty() ? cv::Mat(side(print.picture.height), side(print.picture.width), CV_8U, 255)
                   : grey;
  cv::Mat canvas = to_bgr(rescale(ground, zoom)) * 0.6 + cv::Scalar::all(100);
  const auto at = [&](Point place) { return pixel(zoom * place) + zoom * print.origin; };
  for (int i = 0; i < print.grid.area(); ++i) {
    const RidgeCell& cell = print.cells[i];
    if (cell.quality == 0) continue;
    const Point centre = print.cell_centre(i);
    const Point half = std::polar(4 * cell.quality, cell.normal + pi / 2);
    cv::line(canvas, at(centre - half), at(centre + half), {255, 120, 0}, 1, cv::LINE_AA);
  }
  for (const auto& [place, direction, quality, is_ending] : print.minutiae) {
    const cv::Scalar colour = is_ending ? cv::Scalar(0, 0, 230) : cv::Scalar(0, 150, 0);
    cv::circle(canvas, at(place), cvRound(2 + 6 * quality), colour, 2, cv::LINE_AA);
    cv::line(canvas, at(place), at(place + 10.0F * direction), colour, 2, cv::LINE_AA);
  }
  return canvas;
}

}  // namespace ipse::fingerprint
