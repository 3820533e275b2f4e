#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "ipse/figures.hpp"

namespace ipse {

/// A share as a percentage, with three digits that tell it from 0 and from 100%.
std::string shown(double value, Measure::Unit unit = Measure::Unit::share);

/// With commas between thousands.
std::string shown_count(std::size_t count);

/// Empty for null.
ReportTable::Cell cell_of(const Measure* measure);

/// Text that stays text, in an element or an attribute.
std::string as_html(std::string_view text);

}  // namespace ipse
