#pragma once

#include "modalities/iris/eye.hpp"

namespace ipse::iris {

/// Also sets the sheet's quality.
Gated<void> gate(const Eye& eye, Sheet& sheet, Findings& findings);

}  // namespace ipse::iris
