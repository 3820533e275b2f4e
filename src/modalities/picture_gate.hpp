#pragma once

#include <opencv2/core.hpp>

#include <algorithm>

#include "modalities/trait.hpp"

namespace ipse {

inline constexpr Refusal picture_too_small{"picture_too_small", "the picture is too small"};

/// Refuses an 8-bit picture that is a scrap, a thin strip or all of one shade.
inline Gated<void> check_picture(const cv::Mat& image, int least_side) {
  constexpr int most_elongation = 16;
  constexpr double least_range = 8;
  const auto [short_side, long_side] = std::minmax(image.rows, image.cols);
  if (short_side < std::max(least_side, long_side / most_elongation)) {
    return std::unexpected(picture_too_small);
  }
  double darkest = 0;
  double brightest = 0;
  cv::minMaxLoc(image.reshape(1), &darkest, &brightest);
  if (brightest - darkest < least_range) {
    return std::unexpected(Refusal{"blank", "the picture is blank"});
  }
  return {};
}

}  // namespace ipse
