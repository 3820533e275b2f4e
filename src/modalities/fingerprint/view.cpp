#include "modalities/fingerprint/view.hpp"

#include <cmath>
#include <ranges>

#include "modalities/fingerprint/print.hpp"

namespace ipse::fingerprint {
namespace {

constexpr int side = 48;
constexpr double minutia_reach = 1.1;  // Cells.
constexpr float minutia_height = 8;

// The channels. Each direction takes two.
constexpr int presence = 0;
constexpr int period = 1;
constexpr int flow = 2;
constexpr int minutiae = 4;
constexpr int heading = 5;
constexpr int channels = 7;

Point middle_of(const Print& print) {
  Point sum;
  float weight = 1e-6F;
  for (const auto& [i, cell] : std::views::enumerate(print.cells)) {
    sum += cell.quality * print.cell_centre(static_cast<int>(i));
    weight += cell.quality;
  }
  return sum / weight;
}

Gated<View> view(const Capture& capture) {
  const auto& print = static_cast<const Print&>(capture);
  if (print.cells.empty()) {
    return std::unexpected(Refusal{"no_ridges", "this pack needs a picture, not a record"});
  }
  std::vector<Plane> planes(channels);
  for (Plane& plane : planes) {
    plane = Plane::zeros(side, side);
  }
  const auto in_cells = [](Point place) { return pixel(place / float{Print::cell_side}); };
  const cv::Point shift = cv::Point(side / 2, side / 2) - in_cells(middle_of(print));
  const auto add = [&](int channel, Point place, float value) {
    const cv::Point at = in_cells(place) + shift;
    if (cv::Rect(0, 0, side, side).contains(at)) planes[channel](at) += value;
  };

  const float mean_period = print.mean_period();
  for (const auto& [i, cell] : std::views::enumerate(print.cells)) {
    const Point place = print.cell_centre(static_cast<int>(i));
    const float weight = std::min(3 * cell.quality, 1.0F);
    const float spacing = 4 * std::log(cell.period / mean_period) +
                          2 * std::log(mean_period / parameters::usual_period);
    add(presence, place, weight);
    add(period, place, weight * spacing);
    add(flow, place, weight * std::cos(2 * cell.normal));
    add(flow + 1, place, weight * std::sin(2 * cell.normal));
  }
  for (const Minutia& minutia : print.minutiae) {
    const float weight = minutia_height * std::min(2 * minutia.quality, 1.0F);
    add(minutiae, minutia.place, weight);
    add(heading, minutia.place, weight * minutia.direction.real());
    add(heading + 1, minutia.place, weight * minutia.direction.imag());
  }
  for (Plane& plane : planes | std::views::drop(minutiae)) {
    plane = blurred(plane, minutia_reach);
  }
  return View{stacked(planes), print.quality()};
}

}  // namespace

const Viewer& viewer() {
  static const Viewer viewer{
      .view = view, .input = {channels, side, side}, .directions = {{flow, 2}, {heading, 1}}};
  return viewer;
}

}  // namespace ipse::fingerprint
