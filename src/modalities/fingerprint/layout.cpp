#include "modalities/fingerprint/layout.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "modalities/fingerprint/cylinders.hpp"

namespace ipse::fingerprint {
namespace {

using namespace parameters;

RidgeMap empty_map(cv::Size grid, float side) {
  RidgeMap map{grid, side, Secret<RidgeMap::Cell>(grid.area() + 1)};
  for (int row = 0; row < grid.height; ++row) {
    for (int column = 0; column < grid.width; ++column) {
      map.cells[row * grid.width + column].centre =
          side * Point(static_cast<float>(column), static_cast<float>(row));
    }
  }
  return map;
}

RidgeMap measured_map(const Print& print, float scale) {
  RidgeMap map = empty_map(print.grid, Print::cell_side * scale);
  for (std::size_t i = 0; i < print.cells.size(); ++i) {
    const auto [normal, period, phase, quality] = print.cells[i];
    if (quality == 0) continue;
    map.cells[i] = {map.cells[i].centre, std::polar(1.0F, normal), 1 / (period * scale),
                    phase / (2 * pi), quality};
  }
  return map;
}

/// Minutiae lie along the ridges, so the flow near them is known.
RidgeMap guessed_map(const Points& places, const Points& directions) {
  constexpr float side = 16;
  cv::Size grid;
  for (std::size_t m = 0; m < places.size(); ++m) {
    grid = {std::max(grid.width, cvRound(places.x[m] / side) + 2),
            std::max(grid.height, cvRound(places.y[m] / side) + 2)};
  }
  RidgeMap map = empty_map(grid, side);
  for (int i = 0; i < grid.area(); ++i) {
    Point doubled;
    for (std::size_t m = 0; m < places.size(); ++m) {
      const float nearness =
          1 / (1 + squared(places[m] - map.cells[i].centre) / (guess_reach * guess_reach));
      doubled -= nearness * nearness * nearness * nearness * directions[m] * directions[m];
    }
    const float support = std::sqrt(squared(doubled));
    if (support < 0.5F) continue;
    map.cells[i] = {map.cells[i].centre, std::sqrt(unit(doubled)), 1 / usual_period, 0,
                    guess_quality * std::min(support, 1.0F)};
  }
  return map;
}

RidgeSamples sample(const RidgeMap& map) {
  RidgeSamples samples;
  cv::Mat1i numbers(map.grid.height / 2 + 2, map.grid.width / 2 + 2, -1);  // With a border.
  for (int row = 0; row < map.grid.height; row += 2) {
    for (int column = 0; column < map.grid.width; column += 2) {
      const RidgeMap::Cell& cell = map.cells[row * map.grid.width + column];
      if (cell.quality == 0) continue;
      const cv::Point here(column / 2 + 1, row / 2 + 1);
      numbers(here) = static_cast<int>(samples.cells.size());
      samples.cells.push_back(cell);
      for (const cv::Point step : {cv::Point{1, 0}, {0, 1}}) {
        const int other = numbers(here - step);
        if (other < 0) continue;
        const float sign = dot(cell.normal, samples.cells[other].normal) > 0 ? 1 : -1;
        samples.links.push_back({numbers(here), other, sign});
      }
    }
  }
  samples.places = Points(samples.cells.size());
  for (std::size_t i = 0; i < samples.cells.size(); ++i) {
    samples.places.set(i, samples.cells[i].centre);
  }
  return samples;
}

}  // namespace

Layout::Layout(const Print& print, float scale)
    : places(print.minutiae.size()),
      directions(print.minutiae.size()),
      has_wave(print.source != Print::Source::record) {
  for (std::size_t i = 0; i < print.minutiae.size(); ++i) {
    places.set(i, print.minutiae[i].place * scale);
    directions.set(i, print.minutiae[i].direction);
    qualities.push_back(print.minutiae[i].quality);
  }
  if (!has_wave) {
    // Each maker has its own scale of quality.
    const float mean = std::reduce(qualities.begin(), qualities.end(), 1e-6F) /
                       static_cast<float>(qualities.size());
    for (float& quality : qualities) {
      quality = std::min(usual_record_quality * quality / mean, 1.0F);
    }
  }
  ridges = has_wave ? measured_map(print, scale) : guessed_map(places, directions);
  if (has_wave) samples = sample(ridges);
  cylinders = describe(*this);
}

}  // namespace ipse::fingerprint
