#pragma once

#include <cstddef>
#include <string>

#include "ipse/figures.hpp"

namespace ipse {

/// A share as a percentage, with three digits that tell it from 0 and from 100%.
std::string shown(double value, Measure::Unit unit = Measure::Unit::share);

/// With commas between thousands.
std::string shown_count(std::size_t count);

}  // namespace ipse
