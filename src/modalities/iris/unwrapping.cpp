#include "modalities/iris/unwrapping.hpp"

#include <opencv2/imgproc.hpp>

#include <vector>

#include "core/statistics.hpp"
#include "modalities/iris/parameters.hpp"

namespace ipse::iris {
namespace {

using namespace parameters;

/// What the lids' outlines miss of their edges is far louder than any iris.
void hide_loud_parts(Sheet& sheet) {
  const Plane loudness =
      blur_around(cv::abs(sheet.light - blur_around(sheet.light, 4, 0.5F)), 2, 1);
  std::vector<float> usual{0};
  for (int i = 0; i < loudness.size().area(); i += 3) {
    if (sheet.clear(i) == 1) usual.push_back(loudness(i));
  }
  sheet.clear.setTo(0, loudness > most_loudness * quantile(usual, 0.5) + 0.01);
}

}  // namespace

Sheet unwrap(const Eye& eye) {
  constexpr int fineness =
      2;  // Sampled this much finer and then averaged, so that nothing aliases.
  const cv::Size size(fineness * code_columns, fineness * 2 * code_rows);
  std::vector<Point> inner(size.width);
  std::vector<Point> across(size.width);
  for (int column = 0; column < size.width; ++column) {
    const Point way =
        std::polar(1.0F, 2 * pi * static_cast<float>(column) / static_cast<float>(size.width));
    inner[column] = eye.pupil.at(way);
    across[column] = eye.limbus.at(way) - inner[column];
  }
  cv::Mat2f map(size);
  for (int row = 0; row < size.height; ++row) {
    const float share = (static_cast<float>(row) + 0.5F) / static_cast<float>(size.height);
    const float depth = inner_margin + share * (1 - inner_margin - outer_margin);
    cv::Vec2f* places = map[row];
    for (int column = 0; column < size.width; ++column) {
      const Point place = inner[column] + depth * across[column];
      places[column] = {place.real(), place.imag()};
    }
  }
  Plane light;
  cv::Mat1b hidden;
  cv::remap(eye.light, light, map, {}, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  cv::remap(eye.hidden, hidden, map, {}, cv::INTER_NEAREST, cv::BORDER_CONSTANT, 255);
  Sheet sheet;
  sheet.light = pooled(light, fineness);
  sheet.clear = 1 - pooled(to_plane(hidden), fineness) / 255;
  hide_loud_parts(sheet);
  return sheet;
}

Plane filter_around(const Plane& sheet, const Plane& along_rows, const Plane& along_columns) {
  const int reach = static_cast<int>(along_rows.total()) / 2;
  Plane wide;
  cv::copyMakeBorder(sheet, wide, 0, 0, reach, reach, cv::BORDER_WRAP);
  cv::sepFilter2D(wide, wide, CV_32F, along_rows, along_columns, {-1, -1}, 0, cv::BORDER_REFLECT);
  return wide.colRange(reach, reach + sheet.cols).clone();
}

Plane blur_around(const Plane& sheet, float columns, float rows) {
  return filter_around(sheet, gaussian(columns), gaussian(rows));
}

}  // namespace ipse::iris
