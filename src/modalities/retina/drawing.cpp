#include "modalities/retina/drawing.hpp"

#include <opencv2/imgproc.hpp>

#include "media/image.hpp"

namespace ipse::retina {

cv::Mat draw(const Field& field, const Vessels& vessels) {
  constexpr float zoom = 2;
  cv::Mat canvas = to_bgr(rescale(field.image, zoom));
  const auto at = [&](Point place) { return pixel(zoom * place) + cv::Point(canvas.size() / 2); };
  for (const auto& [place, angle] : vessels.points) {
    const Point half = std::polar(1.5F, angle + pi / 2);
    cv::line(canvas, at(place - half), at(place + half), {0, 255, 0}, 1, cv::LINE_AA);
  }
  return canvas;
}

}  // namespace ipse::retina
