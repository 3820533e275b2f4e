#pragma once

#include <span>

#include "evaluation/figures/curves.hpp"
#include "evaluation/report/plot.hpp"

namespace ipse {

/// The class that a system has its colour by, in every chart.
std::string colour_of_system(std::size_t place);

Plot det_chart(std::span<const Curves> systems);
Plot roc_chart(std::span<const Curves> systems);
Plot cmc_chart(std::span<const Curves> systems);
Plot calibration_chart(std::span<const Curves> systems);
Plot score_chart(const Curves& system);

}  // namespace ipse
