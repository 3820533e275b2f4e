#include "modalities/signature_image/directions.hpp"

#include <algorithm>
#include <cmath>

#include "modalities/signature_image/parameters.hpp"

namespace ipse::signature_image {
namespace {

using namespace parameters;

/// Each cell's Gaussian weights, a row a cell.
Eigen::MatrixXf pooling(int cells, int pixels) {
  const float side = static_cast<float>(pixels) / static_cast<float>(cells);
  const Series places = Series::LinSpaced(pixels, 0.5F, static_cast<float>(pixels) - 0.5F) / side;
  Eigen::MatrixXf weights(cells, pixels);
  for (int cell = 0; cell < cells; ++cell) {
    const Series apart = (places - (static_cast<float>(cell) + 0.5F)) / pooling_sigma;
    const Series bell = (-0.5F * apart.square()).max(-20).exp();
    weights.row(cell) = bell / bell.sum();
  }
  return weights;
}

}  // namespace

Series direction_histograms(const Plane& lines) {
  static const Eigen::MatrixXf down = pooling(grid_rows, view_rows - 2);
  static const Eigen::MatrixXf along = pooling(grid_columns, view_columns - 2).transpose();
  const Plane soft = blurred(lines, 1);
  const auto shifted = [&](int y, int x) {
    return RowMatrix::Map(soft[0], view_rows, view_columns)
        .block(y, x, view_rows - 2, view_columns - 2);
  };
  const RowMatrix dx = shifted(1, 2) - shifted(1, 0);
  const RowMatrix dy = shifted(2, 1) - shifted(0, 1);
  const RowMatrix slope = (dx.square() + dy.square()).sqrt();
  const RowMatrix bin = (dy / (dx + 1e-12F)).atan() * (direction_bins / pi);

  constexpr int cells = grid_rows * grid_columns;
  Series all(direction_bins * cells);
  for (int k = 0; k < direction_bins; ++k) {
    const RowMatrix apart = (bin - (static_cast<float>(k) - direction_bins / 2.0F)).abs();
    const RowMatrix votes = slope * (1 - apart.min(direction_bins - apart) / bin_reach).max(0);
    RowMatrix::Map(&all[k * cells], grid_rows, grid_columns) = down * votes.matrix() * along;
  }
  return (all / (all.sum() + 1e-9F)).sqrt();
}

}  // namespace ipse::signature_image
