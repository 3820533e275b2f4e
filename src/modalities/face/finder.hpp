#pragma once

#include <vector>

#include "inference/tensor.hpp"
#include "modalities/face/detection.hpp"
#include "modalities/face/finder_channels.hpp"

namespace ipse::face::finder {

inline cv::Point2f cell_centre(int row, int column) {
  return cv::Point(column, row) * stride;
}

/// A face for each cell that may see one.
std::vector<Detection> candidates(const Tensor& output);

}  // namespace ipse::face::finder
