#pragma once

#include <cstdint>
#include <vector>

#include "modalities/fingerprint/print.hpp"
#include "signal/vectors.hpp"

namespace ipse::fingerprint {

/// Points with their parts apart, for loops that work in vectors.
template <class Floats>
struct PointsIn {
  Floats x{};
  Floats y{};

  [[nodiscard]] std::size_t size() const { return x.size(); }
  Point operator[](std::size_t i) const { return {x[i], y[i]}; }
  void set(std::size_t i, Point point) {
    x[i] = point.real();
    y[i] = point.imag();
  }
  void add(std::size_t i, Point point) { set(i, (*this)[i] + point); }
};

struct Points : PointsIn<Secret<float>> {
  explicit Points(std::size_t count = 0) : PointsIn{Secret<float>(count), Secret<float>(count)} {}
};

using LanePoints = PointsIn<Lanes<float>>;

/// A print's cells, for looking up by place.
struct RidgeMap {
  struct Cell {
    Point centre;
    Point normal;
    float frequency = 0;  ///< Turns a pixel.
    float phase = 0;      ///< In turns.
    float quality = 0;
  };

  cv::Size grid;
  float side = Print::cell_side;
  Secret<Cell> cells;  ///< One more than the grid has: that one stands for all outside it.

  [[nodiscard]] const Cell& at(Point place) const {
    const cv::Point cell = pixel(place * (1 / side));
    const bool inside = cell.x >= 0 && cell.x < grid.width && cell.y >= 0 && cell.y < grid.height;
    return cells[inside ? cell.y * grid.width + cell.x : grid.area()];
  }
};

/// Every other cell of a print, each way, where it has ridges.
struct RidgeSamples {
  /// Two that are neighbours. `sign` is -1 if their normals, and so their phases, run opposite
  /// ways.
  struct Link {
    int first;
    int second;
    float sign;
  };

  Points places;
  Secret<RidgeMap::Cell> cells;
  std::vector<Link> links;
};

/// A print at one scale, ready for many comparisons.
struct Layout {
  Layout(const Print& print, float scale);

  Points places;  ///< Of the minutiae, as are the next two.
  Points directions;
  Secret<float> qualities;
  RidgeMap ridges;  ///< For a record, only a flow guessed from its minutiae.
  RidgeSamples samples;
  bool has_wave;
  Secret<std::int16_t> cylinders;
};

}  // namespace ipse::fingerprint
