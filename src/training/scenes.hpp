#pragma once

#include <functional>
#include <vector>

#include "core/random.hpp"
#include "modalities/face/detection.hpp"
#include "training/learner.hpp"

namespace ipse::training {

/// A BGR picture and the faces that a teacher found in it, surest first.
struct LabelledPicture {
  cv::Mat image;
  std::vector<face::Detection> faces;
};

/// Scenes pieced together from pictures, with faces of every size and parts that have none.
Scenes compose_scenes(int count, const std::function<LabelledPicture(Random&)>& draw,
                      Random& random, unsigned threads);

}  // namespace ipse::training
