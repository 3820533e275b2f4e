#pragma once

#include <span>
#include <string>
#include <string_view>

#include "evaluation/figures/curves.hpp"
#include "ipse/figures.hpp"

namespace ipse {

/// A report as one HTML file, with no script and nothing to fetch. It holds names, but no sample.
std::string html_page(std::string_view title, const Report& report,
                      std::span<const Curves> systems);

}  // namespace ipse
