#pragma once

#include "modalities/signature_pen/resampling.hpp"
#include "modalities/viewer.hpp"

namespace ipse::signature_pen {

/// The pen's path in time. Pressure and duration are left out, as devices differ in having them.
const Viewer& viewer();

Tensor path_of(const Signature& signature);

}  // namespace ipse::signature_pen
