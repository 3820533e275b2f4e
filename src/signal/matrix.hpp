#pragma once

#include <Eigen/Core>

namespace ipse {

/// Each row is contiguous: a frame of filterbanks, or a function of time.
using RowMatrix = Eigen::Array<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Series = Eigen::Array<float, 1, Eigen::Dynamic>;

}  // namespace ipse
