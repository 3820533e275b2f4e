#include "modalities/retina/vessels.hpp"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "modalities/retina/parameters.hpp"

namespace ipse::retina {
namespace {

using namespace parameters;

constexpr float middle = field_side / 2.0F;
constexpr int tile = 8;
constexpr float steps_a_pixel = 8;

/// The Hessian, as its trace and as the part that has a direction, at twice that direction's angle.
struct Curvature {
  Plane trace = Plane(field_side, field_side, 0.0F);
  Plane cosine = trace.clone();
  Plane sine = trace.clone();
};

Curvature curvature_of(const Plane& light) {
  Curvature sum;
  for (const float sigma : {thin_sigma, thick_sigma}) {
    const Plane smooth = blurred(light, sigma);
    const float gain = sigma * std::sqrt(sigma);
    for (int y = 1; y + 1 < field_side; ++y) {
      for (int x = 1; x + 1 < field_side; ++x) {
        const float xx = smooth(y, x - 1) + smooth(y, x + 1) - 2 * smooth(y, x);
        const float yy = smooth(y - 1, x) + smooth(y + 1, x) - 2 * smooth(y, x);
        const float xy = smooth(y + 1, x + 1) + smooth(y - 1, x - 1) - smooth(y + 1, x - 1) -
                         smooth(y - 1, x + 1);
        sum.trace(y, x) += gain * (xx + yy);
        sum.cosine(y, x) += gain * (xx - yy);
        sum.sine(y, x) += gain * xy / 2;
      }
    }
  }
  return sum;
}

/// The mean step of light between neighbouring tiles.
float clutter_of(const Plane& light, const Plane& inside) {
  const Plane tiles = pooled(light, tile);
  const cv::Mat1b whole = pooled(inside, tile) > 0.999;
  const cv::Rect first(0, 0, tiles.cols - 1, tiles.rows - 1);
  double sum = 0;
  for (const cv::Rect next : {first + cv::Point(1, 0), first + cv::Point(0, 1)}) {
    sum += cv::mean(cv::abs(tiles(first) - tiles(next)), whole(first) & whole(next))[0];
  }
  return static_cast<float>(sum / 2);
}

struct Lines {
  Plane strength;  ///< Positive on dark lines, in units of what is usual nearby.
  Plane angles;    ///< Across them.
  float clutter;
};

/// A line counts only as far as its direction holds along it.
Lines lines_of(const Field& field) {
  cv::Mat green;
  cv::extractChannel(field.image, green, field.image.channels() / 2);
  Plane light;
  cv::log(to_plane(green) + 8, light);
  const Curvature curvature = curvature_of(light);
  const Plane inside = to_plane(field.inside) / 255;
  // Flanks curve the other way from the valley between them, so only valleys give the direction.
  const Plane valley = inside.mul(cv::max(curvature.trace, 0.0));
  const Plane cosine = blurred(curvature.cosine.mul(valley), flow_sigma);
  const Plane sine = blurred(curvature.sine.mul(valley), flow_sigma);
  Plane length;
  Plane doubled;
  cv::cartToPolar(cosine, sine, length, doubled);
  const Plane across = (curvature.cosine.mul(cosine) + curvature.sine.mul(sine)) / (length + 1e-12);
  const Plane strength = inside.mul(cv::min(across, curvature.trace));

  // A mean of square roots gives the vessels themselves little say.
  const Plane roots = inside.mul(square_root(cv::abs(curvature.trace)));
  const Plane usual = blurred(pooled(roots, tile), 3) / (blurred(pooled(inside, tile), 3) + 1e-4);
  return {strength / resized(usual.mul(usual) + 2e-4, strength.size()), doubled / 2,
          clutter_of(light, inside)};
}

struct Found {
  VesselPoint point{};
  float strength = 0;
};

/// The strongest point of a cell that is the top of its line, looking across it.
Found crest_within(const cv::Rect& cell, const Plane& strength, const Plane& angles) {
  Found best{.strength = least_strength};
  for (int y = cell.y; y < cell.br().y; ++y) {
    for (int x = cell.x; x < cell.br().x; ++x) {
      const float here = strength(y, x);
      if (here <= best.strength) continue;
      const Point place(static_cast<float>(x), static_cast<float>(y));
      const Point normal = std::polar(1.0F, angles(y, x));
      const float before = value_at(strength, place - normal);
      const float after = value_at(strength, place + normal);
      if (here <= before || here <= after) continue;
      const float shift = (after - before) / (2 * (2 * here - before - after));
      best = {{place + shift * normal - Point(middle, middle), angles(y, x)}, here};
    }
  }
  return best;
}

}  // namespace

Vessels trace_vessels(const Field& field) {
  const auto [strength, angles, clutter] = lines_of(field);
  Secret<Found> found;
  for (int y = 0; y < field_side; y += spacing) {
    for (int x = 0; x < field_side; x += spacing) {
      const Found crest = crest_within({x, y, spacing, spacing}, strength, angles);
      if (crest.strength > least_strength) found.push_back(crest);
    }
  }
  std::ranges::stable_sort(found, std::greater{}, &Found::strength);
  found.resize(std::min(found.size(), most_points));
  Vessels vessels;
  vessels.clutter = clutter;
  for (const Found& one : found) {
    vessels.points.push_back(one.point);
    vessels.clear_points += one.strength > clear_strength ? 1 : 0;
  }
  return vessels;
}

SecretBytes Vessels::to_bytes() const {
  const auto steps = [](float offset) {
    return static_cast<std::uint32_t>(
        std::clamp(cvRound((offset + middle) * steps_a_pixel), 0, 0xFFF));
  };
  ByteWriter writer;
  for (const auto& [place, angle] : points) {
    const auto turn = static_cast<std::uint32_t>(cvRound(angle * 256 / pi));
    writer.write<std::uint32_t>(steps(place.real()) | steps(place.imag()) << 12U | turn << 24U);
  }
  return writer.bytes();
}

Vessels Vessels::from_bytes(ByteView bytes) {
  if (bytes.size() % 4 != 0 || bytes.size() > 4 * most_points) {
    fail(ErrorCode::invalid_argument, "a retina template has the wrong size");
  }
  const auto offset = [](std::uint32_t steps) {
    return static_cast<float>(steps & 0xFFFU) / steps_a_pixel - middle;
  };
  Vessels vessels;
  for (ByteReader reader(bytes, ErrorCode::invalid_argument); reader.remaining() > 0;) {
    const auto packed = reader.read<std::uint32_t>();
    vessels.points.push_back(
        {{offset(packed), offset(packed >> 12U)}, static_cast<float>(packed >> 24U) * pi / 256});
  }
  return vessels;
}

}  // namespace ipse::retina
