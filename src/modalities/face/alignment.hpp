#pragma once

#include "modalities/face/detection.hpp"
#include "modalities/trait.hpp"

namespace ipse::face {

struct AlignedFace : Capture {
  cv::Mat image;            ///< 112x112, BGR.
  double best_score = 0;    ///< How sure the detector was, on its first look or its second.
  double second_score = 0;  ///< This one falls when part of the face is hidden.
  double sharpness = 0;     ///< Set by the gate.
};

/// The side, in the picture's pixels, of the square that alignment would cut out.
double aligned_extent(const Landmarks& landmarks);

/// Finds the landmarks again on the face set upright at a fixed size, and on its mirror image,
/// where the detector is most exact. Then moves them to where the encoder expects them.
AlignedFace align(const cv::Mat& image, const Detection& face, const Detector& detector);

}  // namespace ipse::face
