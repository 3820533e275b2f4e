#pragma once

#include <opencv2/core.hpp>

#include <vector>

#include "training/train.hpp"

namespace ipse::training {

/// Each job's loss, and its error on the people held out, against the epoch.
cv::Mat draw_curves(const std::vector<Epoch>& epochs, int planned);

}  // namespace ipse::training
