#include "modalities/iris/occlusion.hpp"

#include <opencv2/geometry/2d.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "core/statistics.hpp"
#include "modalities/iris/parameters.hpp"
#include "signal/vectors.hpp"

namespace ipse::iris {
namespace {

using namespace parameters;

constexpr int shrink = 4;  // Lids are sought in a picture this much smaller.
constexpr int rings = 8;

cv::Mat square(int side) {
  return cv::getStructuringElement(cv::MORPH_RECT, {side, side});
}

/// From 0 at the pupil's edge to 1 at the limbus.
float depth_in_iris(const Eye& eye, Point place) {
  const float from_pupil = std::sqrt(squared(place - eye.pupil.centre)) - eye.pupil.radius;
  const float to_limbus = eye.limbus.radius - std::sqrt(squared(place - eye.limbus.centre));
  return from_pupil / std::max(from_pupil + to_limbus, 1.0F);
}

/// The light that the iris would show, from its sides, where lids seldom reach.
class Expectation {
 public:
  explicit Expectation(const Eye& eye) : eye_(eye) {
    for (int ring = 0; ring < rings; ++ring) {
      const float depth = (static_cast<float>(ring) + 0.5F) / rings;
      for (int side = 0; side < 2; ++side) {
        std::vector<float> seen;
        for (int ray = -1; ray <= 8; ++ray) {
          Point way = Rays::direction((ray + Rays::count) % Rays::count);
          if (side == 0) way = -std::conj(way);
          seen.push_back(
              value_at(eye.light, eye.pupil.at(way) * (1 - depth) + eye.limbus.at(way) * depth));
        }
        medians_(ring, side) = quantile(seen, 0.5);
      }
    }
  }

  [[nodiscard]] float at(Point place, float depth) const {
    const float across = unit(place - eye_.pupil.centre).real();
    return value_at(medians_, {0.5F + 0.55F * across, depth * rings - 0.5F});
  }

 private:
  const Eye& eye_;
  Plane medians_ = Plane(rings, 2);
};

/// At the smaller size.
struct Evidence {
  Plane expected;
  Plane foreign;  ///< Positive where the picture is unlike the iris; 0 outside the iris.
  Plane slope;    ///< Downwards, from -1 to 1; 0 outside the iris.
};

Evidence gather_evidence(const Eye& eye) {
  const Plane light = pooled(eye.light, shrink);
  const Plane roughness = square_root(pooled(eye.light.mul(eye.light), shrink) - light.mul(light));
  const Expectation expectation(eye);
  Evidence evidence{light.clone(), Plane(light.size(), 0.0F), Plane(light.size(), 0.0F)};
  std::vector<cv::Point> inside;
  std::vector<float> usual{0};
  for (int y = 1; y + 1 < light.rows; ++y) {
    for (int x = 0; x < light.cols; ++x) {
      const Point place = Point(static_cast<float>(x) + 0.375F, static_cast<float>(y) + 0.375F) *
                          static_cast<float>(shrink);
      const float depth = depth_in_iris(eye, place);
      if (depth < 0 || depth > 1.1F) continue;
      evidence.expected(y, x) = expectation.at(place, depth);
      if (depth < 0.1F || depth > 0.92F) continue;
      inside.emplace_back(x, y);
      evidence.foreign(y, x) = std::abs(light(y, x) - evidence.expected(y, x)) + roughness(y, x);
      const float down = unit(place - eye.pupil.centre).imag();
      if (down > -0.1F && down < 0.8F) usual.push_back(evidence.foreign(y, x));
    }
  }
  const float tolerance =
      std::min(lid_tolerance + lid_spreads * quantile(usual, 0.5), most_lid_tolerance);
  for (const cv::Point at : inside) {
    evidence.foreign(at) = std::min(evidence.foreign(at) / tolerance - 1, 1.0F);
    const float rise = light(at.y + 1, at.x) - light(at.y - 1, at.x);
    evidence.slope(at) = rise / (std::abs(rise) + lid_softness);
  }
  return evidence;
}

/// y = apex + tilt x + bend x^2, with x from the middle column.
struct Parabola {
  float apex = -1000;
  float tilt = 0;
  float bend = 0;

  [[nodiscard]] float at(float x) const { return apex + (tilt + bend * x) * x; }
};

/// The lid that comes down from the first row, if one does.
IPSE_VECTORISED Parabola find_lid(const Plane& foreign, const Plane& slope, float lowest_apex) {
  constexpr int padding = 32;
  // A row for each column, so that all apexes are tried at once.
  Plane beyond;
  Plane edges;
  cv::copyMakeBorder(foreign.t(), beyond, 0, 0, padding, padding, cv::BORDER_CONSTANT);
  cv::copyMakeBorder(slope.t(), edges, 0, 0, padding, padding, cv::BORDER_CONSTANT);
  for (int x = 0; x < beyond.rows; ++x) {
    std::partial_sum(beyond[x], beyond[x] + beyond.cols, beyond[x]);
  }

  const int apexes = std::clamp(cvRound(lowest_apex), 1, foreign.rows);
  const float middle = static_cast<float>(foreign.cols - 1) / 2;
  Parabola best;
  float best_merit = least_lid_merit;
  for (int tilt = -4; tilt <= 4; ++tilt) {
    for (int bend = 0; bend <= 5; ++bend) {
      const Parabola lid{0, 0.1F * static_cast<float>(tilt), 0.0033F * static_cast<float>(bend)};
      std::vector<float> areas(apexes);
      std::vector<float> rises(apexes);
      for (int x = 0; x < beyond.rows; ++x) {
        const int row = padding + cvRound(lid.at(static_cast<float>(x) - middle));
        for (int apex = 0; apex < apexes; ++apex) {
          areas[apex] += beyond[x][row + apex];
          rises[apex] += edges[x][row + apex];
        }
      }
      for (int apex = 0; apex < apexes; ++apex) {
        const float merit = areas[apex] + lid_edge_weight * std::abs(rises[apex]);
        if (merit <= best_merit) continue;
        best_merit = merit;
        best = {static_cast<float>(apex), lid.tilt, lid.bend};
      }
    }
  }
  return best;
}

/// Works from the first row, so the lower lid is found in a picture turned upside down.
void hide_upper_lid(const Evidence& evidence, const cv::Mat1b& dark, float pupil_row,
                    cv::Mat1b& hidden) {
  const Parabola lid = find_lid(evidence.foreign, evidence.slope, pupil_row / shrink);
  const float middle = static_cast<float>(hidden.cols - 1) / 2;
  for (int x = 0; x < hidden.cols; ++x) {
    const float edge =
        shrink * (lid.at((static_cast<float>(x) - middle) / shrink) + 0.5F) + lid_margin;
    for (int y = 0; y < std::min(cvRound(edge + lash_reach), hidden.rows); ++y) {
      if (static_cast<float>(y) < edge || dark(y, x) != 0) hidden(y, x) = 255;
    }
  }
}

}  // namespace

Glints without_glints(const cv::Mat1b& grey, int width) {
  cv::Mat1b ground;
  cv::morphologyEx(grey, ground, cv::MORPH_OPEN, square(width));
  Glints glints{grey > ground + glint_rise * 255, grey.clone()};
  glints.mask &= grey > 0.75 * cv::norm(grey, cv::NORM_INF);
  // A sliver of the white of the eye is as narrow, but long.
  std::vector<std::vector<cv::Point>> spots;
  cv::findContours(glints.mask, spots, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  std::erase_if(spots, [&](const std::vector<cv::Point>& spot) {
    const cv::Rect box = cv::boundingRect(spot);
    return std::max(box.width, box.height) > 3 * width / 2;
  });
  glints.mask = 0;
  cv::drawContours(glints.mask, spots, -1, 255, cv::FILLED);
  cv::dilate(glints.mask, glints.mask, square(width / 8 * 2 + 1));
  ground.copyTo(glints.painted, glints.mask);
  return glints;
}

void hide_glints(Eye& eye) {
  const auto [mask, painted] = without_glints(eye.grey, 31);
  eye.hidden |= mask;
  eye.light = log_light(painted);
}

void hide_lids_and_lashes(Eye& eye) {
  const Evidence evidence = gather_evidence(eye);
  cv::Mat1b dark = eye.light < resized(evidence.expected, eye.light.size()) - lash_drop;
  cv::dilate(dark, dark, square(3));
  float pupil_row = eye.pupil.centre.imag();
  for (int lid = 0; lid < 2; ++lid) {
    hide_upper_lid(evidence, dark, pupil_row, eye.hidden);
    for (const cv::Mat& plane :
         std::array<cv::Mat, 4>{evidence.foreign, evidence.slope, dark, eye.hidden}) {
      cv::flip(plane, plane, 0);
    }
    pupil_row = static_cast<float>(eye.hidden.rows - 1) - pupil_row;
  }
}

}  // namespace ipse::iris
