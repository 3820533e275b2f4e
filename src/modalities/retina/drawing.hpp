#pragma once

#include "modalities/retina/vessels.hpp"

namespace ipse::retina {

/// The field, twice as large, with a green dash for each point of a vessel.
cv::Mat draw(const Field& field, const Vessels& vessels);

}  // namespace ipse::retina
