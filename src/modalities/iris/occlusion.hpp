#pragma once

#include "modalities/iris/eye.hpp"

/// Each of these adds to `Eye::hidden`.
namespace ipse::iris {

struct Glints {
  cv::Mat1b mask;
  cv::Mat1b painted;  ///< The picture, with their surroundings in their place.
};

/// Bright spots under `width` pixels across.
Glints without_glints(const cv::Mat1b& grey, int width);

/// Also sets `Eye::light`.
void hide_glints(Eye& eye);

/// A lid is the parabola beyond which the picture least resembles the iris, and lashes are what is
/// far darker than the iris near a lid.
void hide_lids_and_lashes(Eye& eye);

}  // namespace ipse::iris
