#pragma once

#include "signal/matrix.hpp"

namespace ipse {

/// A Gaussian blur of `sigma` samples. The ends are held.
Series smoothed(const Series& values, float sigma);

/// Change per sample, by central differences. The ends are held.
Series derivative(const Series& values);

float deviation(const Series& values);

/// Mean 0 and deviation 1; all 0 if the values do not vary.
Series standardised(const Series& values);

}  // namespace ipse
