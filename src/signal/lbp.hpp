#pragma once

#include <vector>

#include "signal/planes.hpp"

namespace ipse {

/// One for each pattern with at most two changes around its ring, and one for all the others.
inline constexpr int lbp_bins = 59;

/// Local binary patterns (Ojala and others, 2002) of each pixel's eight neighbours, counted in
/// squares of `block` pixels. A plane for each bin, with each square's share of it.
std::vector<Plane> lbp_histograms(const Plane& grey, int block);

}  // namespace ipse
