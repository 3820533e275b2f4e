#pragma once

#include <span>

#include "modalities/signature_image/sketch.hpp"

namespace ipse::signature_image {

/// Logarithms of how far a probe lies from a writer's references:
/// 0. place by place, from the two nearest;
/// 1. place by place, from whichever reference is nearest there. It is a geometric mean, as a
/// forger
///    is a little off everywhere, but the writer is exact in places;
/// 2. as an embedding, from their centroid;
/// 3. as direction histograms, from their centroid;
/// 4. as a histogram of hinges, from their centroid;
/// 5. the same, from the two nearest;
/// 6. in elongation.
using Differences = Eigen::Array<float, 7, 1>;

Differences differences(std::span<const Sketch> references, const Sketch& probe);

}  // namespace ipse::signature_image
