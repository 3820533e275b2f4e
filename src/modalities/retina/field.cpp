#include "modalities/retina/field.hpp"

#include <opencv2/geometry/2d.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <vector>

#include "media/image.hpp"
#include "modalities/retina/parameters.hpp"
#include "signal/planes.hpp"

namespace ipse::retina {
namespace {

using namespace parameters;

constexpr double search_long_side = 256;

/// A fundus is brightest in red.
cv::Mat1b lit_part(const cv::Mat& image) {
  cv::Mat red;
  cv::extractChannel(image, red, image.channels() - 1);
  const Plane light = to_plane(red);
  const float black = quantile_of(light, 0.02);
  const cv::Mat1b lit = light > black + 0.12 * (quantile_of(light, 0.9) - black);
  // Cameras mark the top with a notch, and print captions beside the field.
  cv::Mat1b opened;
  cv::morphologyEx(lit, opened, cv::MORPH_OPEN,
                   cv::getStructuringElement(cv::MORPH_ELLIPSE, {19, 19}));
  return largest_region(opened);
}

}  // namespace

Field find_field(const cv::Mat& image) {
  const cv::Mat small = rescale(image, search_long_side / std::max(image.rows, image.cols));
  const cv::Mat1b lit = lit_part(small);
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(lit, outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  cv::Point2f centre(cv::Point(small.size() / 2));
  auto radius = static_cast<float>(search_long_side / 2);
  if (!outlines.empty()) cv::minEnclosingCircle(outlines[0], centre, radius);
  radius = std::max(radius, 8.0F);

  const double factor = field_side / (2.0 * radius);
  const auto framed = [&](const cv::Mat& source) {
    const double zoom = factor * small.cols / source.cols;
    const cv::Point2d corner = cv::Point2d(field_side, field_side) / 2 -
                               factor * cv::Point2d(centre.x + 0.5, centre.y + 0.5);
    cv::Mat square;
    cv::warpAffine(source, square, cv::Matx23d(zoom, 0, corner.x, 0, zoom, corner.y),
                   {field_side, field_side});
    return square;
  };
  Field field;
  field.diameter = 2 * radius * image.cols / small.cols;
  const double shrink = field_side / field.diameter;
  field.image = framed(shrink < 1 ? rescale(image, shrink) : image);

  cv::Mat1b disc(small.size(), 0);
  cv::circle(disc, centre, cvRound(radius), 255, cv::FILLED);
  const double covered = cv::countNonZero(disc & lit) / (cv::countNonZero(disc) + 1.0);
  const bool framed_in_black = cv::countNonZero(disc) < 0.97 * static_cast<double>(disc.total());
  field.roundness = framed_in_black ? covered : 0;
  cv::erode(framed(lit) == 255, field.inside, cv::Mat(), {-1, -1}, rim, cv::BORDER_CONSTANT, 0);
  return field;
}

}  // namespace ipse::retina
