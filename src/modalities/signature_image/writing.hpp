#pragma once

#include <opencv2/core.hpp>

#include <vector>

#include "modalities/trait.hpp"
#include "signal/matrix.hpp"
#include "signal/planes.hpp"

namespace ipse::signature_image {

/// Where ink lies on the page: its middle, its main axis, and its deviations along and across that.
struct Frame {
  Point middle;
  Point axis{1, 0};
  float along = 0;
  float across = 0;

  /// `points` must not be empty. The rounder they lie, the less the axis is trusted to turn.
  static Frame of(const std::vector<cv::Point>& points);
};

/// A signature free of its paper, pen, place, size and tilt.
struct Writing : Capture {
  Plane lines;           ///< From 0 to 1, stretched to fill the view.
  float elongation = 0;  ///< The logarithm of the frame's length over its height.
  float winding = 0;     ///< The ink's length, in the frame's.
  Series hinges;
  float quality = 0;
};

/// `points` are thinned ink.
Writing normalise(const std::vector<cv::Point>& points, const Frame& frame);

}  // namespace ipse::signature_image
