#pragma once

#include <vector>

#include "signal/planes.hpp"

namespace ipse::synthetic {

/// Where the lines of a clean drawing end or fork, by thinning them. The extractor works quite
/// differently, so this can check it.
std::vector<Point> ends_and_forks(const cv::Mat1b& lines);

}  // namespace ipse::synthetic
