#include "modalities/signature_image/hinges.hpp"

#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>

#include "modalities/signature_image/parameters.hpp"
#include "signal/planes.hpp"

namespace ipse::signature_image {
namespace {

using namespace parameters;

/// The two bins nearest to a direction, and the second one's share.
struct Bins {
  explicit Bins(Point direction) {
    const float place = (std::arg(direction) / (2 * pi) + 1) * hinge_bins;
    low = static_cast<int>(place) % hinge_bins;
    high = (low + 1) % hinge_bins;
    share = place - std::floor(place);
  }

  int low = 0;
  int high = 0;
  float share = 0;
};

}  // namespace

Series hinge_histogram(const std::vector<cv::Point>& points, float size) {
  const cv::Rect box = cv::boundingRect(points);
  cv::Mat1b drawing = cv::Mat1b::zeros(box.size());
  for (const cv::Point at : points) {
    drawing(at - box.tl()) = 1;
  }
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(drawing, outlines, cv::RETR_LIST, cv::CHAIN_APPROX_NONE);

  const auto leg = static_cast<std::size_t>(std::max(hinge_leg * size, 3.0F));
  RowMatrix counts = RowMatrix::Zero(hinge_bins, hinge_bins);
  for (const std::vector<cv::Point>& outline : outlines) {
    const std::size_t length = outline.size();
    for (std::size_t i = 0; i < length && length > 3 * leg; ++i) {
      const auto towards = [&](std::size_t k) {
        return Bins(point(outline[k % length] - outline[i]));
      };
      const Bins back = towards(i + length - leg);
      const Bins on = towards(i + leg);
      counts(back.low, on.low) += (1 - back.share) * (1 - on.share);
      counts(back.low, on.high) += (1 - back.share) * on.share;
      counts(back.high, on.low) += back.share * (1 - on.share);
      counts(back.high, on.high) += back.share * on.share;
    }
  }
  return (counts.reshaped().transpose() / (counts.sum() + 1e-9F)).sqrt();
}

}  // namespace ipse::signature_image
