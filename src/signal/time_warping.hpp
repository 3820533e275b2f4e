#pragma once

#include <vector>

#include "signal/matrix.hpp"

namespace ipse {

struct Warp {
  struct Step {
    Eigen::Index a;
    Eigen::Index b;
  };

  std::vector<Step> path;  ///< From the first points to the last.
  float distance = 0;      ///< The path's cost, over the number of points in one sequence.
};

/// Dynamic time warping of two sequences of one size, a row a channel. A pair of points costs
/// their mean absolute difference, and a step that holds one sequence still costs `penalty` more.
/// The path stays within `band` points of the diagonal.
Warp warp(const Eigen::Ref<const RowMatrix>& a, const Eigen::Ref<const RowMatrix>& b, float penalty,
          Eigen::Index band);

}  // namespace ipse
