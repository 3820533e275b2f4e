#include "modalities/retina/chart.hpp"

#include <algorithm>

#include "modalities/retina/parameters.hpp"

namespace ipse::retina {
namespace {

using namespace parameters;

constexpr float cell = 3;
constexpr int side = field_side / static_cast<int>(cell) + 1;
constexpr int reach = 6;  // Cells.

Point in_cells(Point place) {
  return (place + Point(field_side / 2.0F, field_side / 2.0F)) / cell;
}

}  // namespace

Chart::Chart(const Vessels& vessels) : nearest_(side * side, -1) {
  std::vector<float> distances(nearest_.size(), reach * reach);
  for (const auto& [place, angle] : vessels.points) {
    const Point at = in_cells(place);
    const cv::Rect around =
        cv::Rect(pixel(at) - cv::Point(reach, reach), cv::Size(2 * reach + 1, 2 * reach + 1)) &
        cv::Rect(0, 0, side, side);
    for (int y = around.y; y < around.br().y; ++y) {
      for (int x = around.x; x < around.br().x; ++x) {
        const float distance = squared(Point(static_cast<float>(x), static_cast<float>(y)) - at);
        if (distance >= distances[y * side + x]) continue;
        distances[y * side + x] = distance;
        nearest_[y * side + x] = static_cast<std::int16_t>(sites_.size());
      }
    }
    sites_.push_back({place, std::polar(1.0F, angle), angle});
  }

  // The points come strongest first.
  const std::size_t stride = sites_.size() > 2UZ * most_voters ? 2 : 1;
  for (std::size_t i = 0; i < sites_.size() && voters_.size() < most_voters; i += stride) {
    voters_.push_back(sites_[i]);
  }
  std::ranges::stable_sort(voters_, {}, &Site::angle);
}

const Chart::Site* Chart::nearest(Point place) const {
  const Point at = in_cells(place);
  const bool inside =
      at.real() >= 0 && at.real() <= side - 1 && at.imag() >= 0 && at.imag() <= side - 1;
  if (!inside) return nullptr;
  const int index = nearest_[pixel(at).y * side + pixel(at).x];
  return index < 0 ? nullptr : &sites_[index];
}

}  // namespace ipse::retina
