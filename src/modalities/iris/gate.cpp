#include "modalities/iris/gate.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/statistics.hpp"
#include "modalities/iris/parameters.hpp"
#include "modalities/iris/unwrapping.hpp"

namespace ipse::iris {
namespace {

using namespace parameters;

/// The usual rise in light across the pupil's edge, from `reach` inside it to `reach` outside.
float pupil_rise(const Eye& eye, float reach) {
  std::vector<float> rises;
  for (int ray = 0; ray < Rays::count; ++ray) {
    const Point way = Rays::direction(ray);
    const Point edge = eye.pupil.at(way);
    if (eye.shows(edge + reach * way)) {
      rises.push_back(value_at(eye.light, edge + reach * way) -
                      value_at(eye.light, edge - reach * way));
    }
  }
  return rises.empty() ? 0 : quantile(rises, 0.5);
}

/// How much the light varies within the pupil, leaving out the most unlike quarter for reflections.
float pupil_spread(const Eye& eye) {
  std::vector<float> values;
  for (int ray = 0; ray < Rays::count; ray += 2) {
    for (const float reach : {0.4F, 0.6F, 0.8F}) {
      values.push_back(
          value_at(eye.light, eye.pupil.centre + reach * eye.pupil.radius * Rays::direction(ray)));
    }
  }
  return quantile(values, 0.75) - quantile(values, 0.05);
}

/// The mean size of the detail that the code is made of.
double texture_of(const Sheet& sheet) {
  const Plane detail = blur_around(sheet.light, 1, 1) - blur_around(sheet.light, 3, 1);
  return cv::mean(cv::abs(detail), blur_around(sheet.clear, 3, 1) > 0.99)[0];
}

/// The mean step of light from row to row. Ridges of skin have far more than any iris.
double roughness_of(const Sheet& sheet) {
  const cv::Range inner(0, sheet.light.rows - 1);
  const cv::Range outer(1, sheet.light.rows);
  return cv::mean(cv::abs(sheet.light.rowRange(inner) - sheet.light.rowRange(outer)),
                  sheet.clear.rowRange(inner) > 0)[0];
}

/// How much the light varies around the ring. An iris is even, beside other dark, round things.
double unevenness_of(const Sheet& sheet) {
  double sum = 0;
  for (int row = 0; row < sheet.light.rows; ++row) {
    const Plane light = sheet.light.row(row);
    const Plane clear = sheet.clear.row(row);
    sum += clear.dot(cv::abs(light - light.dot(clear) / (cv::sum(clear)[0] + 1e-6)));
  }
  return sum / (cv::sum(sheet.clear)[0] + 1);
}

}  // namespace

Gated<void> gate(const Eye& eye, Sheet& sheet, Findings& findings) {
  const float dilation = eye.pupil.radius / eye.limbus.radius;
  const float sharpness = pupil_rise(eye, 2.5F) / std::max(pupil_rise(eye, 10), 0.05F);
  const auto visible = static_cast<float>(cv::mean(sheet.clear)[0]);
  const double texture = texture_of(sheet);
  const double likeness = eye.pupil.edge + limbus_weight * eye.limbus.edge +
                          visible_weight * visible - unevenness_cost * unevenness_of(sheet) -
                          pupil_spread_cost * pupil_spread(eye) +
                          (eye.diameter > large_diameter ? large_bonus : 0);
  findings.insert(findings.end(), {{"iris_pixels", eye.diameter},
                                   {"dilation", dilation},
                                   {"likeness", likeness},
                                   {"visible", visible},
                                   {"sharpness", sharpness},
                                   {"texture", texture}});

  const float offset = std::sqrt(squared(eye.pupil.centre - eye.limbus.centre)) / eye.limbus.radius;
  const bool is_eye = likeness >= least_likeness && dilation + offset < 0.85F &&
                      roughness_of(sheet) <= most_roughness;
  if (!is_eye) return std::unexpected(Refusal{"no_iris", "no iris around a pupil was found"});
  if (eye.diameter < least_diameter) {
    return std::unexpected(Refusal{"iris_too_small", "the iris is too small; take a close-up"});
  }
  if (visible < least_visible) {
    return std::unexpected(
        Refusal{"iris_hidden", "too much of the iris is hidden; open the eye wide"});
  }
  if (sharpness < least_sharpness || texture < least_texture) {
    return std::unexpected(Refusal{"blurred", "the iris is out of focus"});
  }
  sheet.quality =
      std::min(visible / ample_visible, 1.0F) * std::min(sharpness / ample_sharpness, 1.0F);
  return {};
}

}  // namespace ipse::iris
