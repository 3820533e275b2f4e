#pragma once

#include "signal/planes.hpp"

namespace ipse::fingerprint {

/// The part of a grey picture that is not blank, or as much of its middle as `longest_side` allows.
/// The picture's sides are at least 32; the box's are too, and are multiples of 8.
cv::Rect busy_box(const cv::Mat& grey, int longest_side);

/// A print with its shading, its finest noise and its changes of contrast taken out.
struct Flattened {
  Plane ridges;    ///< Its root mean square is near 1. Ink is positive.
  Plane contrast;  ///< For each block: what it was divided by, in grey levels.
};

Flattened flatten(const cv::Mat& grey);

/// For each block, how far inside the print it lies, in pixels; 0 outside.
Plane segment(const Plane& contrast, const Plane& clarity);

}  // namespace ipse::fingerprint
