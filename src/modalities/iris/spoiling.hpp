#pragma once

#include "modalities/iris/eye.hpp"

namespace ipse::iris {

/// The close-up out of focus, from afar in poor light, and under a drooping lid.
std::vector<SpoiledSample> spoil(const Eye& eye, Random& random);

}  // namespace ipse::iris
