#include "modalities/face/drawing.hpp"

#include <opencv2/imgproc.hpp>

#include "modalities/face/selection.hpp"

namespace ipse::face {

cv::Mat draw(const cv::Mat& image, const std::vector<Detection>& faces) {
  cv::Mat canvas = image.clone();
  const auto ring = [&](cv::Point2f centre, float radius, const cv::Scalar& colour) {
    cv::circle(canvas, centre, cvRound(radius), colour, 2, cv::LINE_AA);
  };
  for (const Detection& face : faces) {
    ring(face.centre, 0.6F * face.size, {0, 0, 230});
  }
  if (const Gated<Detection> subject = select_subject(faces, image.size())) {
    const cv::Scalar green(0, 230, 0);
    ring(subject->centre, 0.6F * subject->size, green);
    for (const cv::Point2f landmark : subject->landmarks) {
      ring(landmark, 2, green);
    }
  }
  return canvas;
}

}  // namespace ipse::face
