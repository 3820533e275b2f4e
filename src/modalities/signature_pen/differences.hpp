#pragma once

#include <optional>
#include <span>

#include "modalities/signature_pen/time_functions.hpp"

namespace ipse::signature_pen {

/// How a probe departs from a writer's references, once each is warped onto it:
/// 0. the warping cost to the two nearest references;
/// 1. the mean residual from the references' mean;
/// 2. that residual's lower third, as a forger is a little off everywhere, but the writer is
///    exact for a stretch;
/// 3. the mean residual of pressure.
using Differences = Eigen::Array4f;

Differences differences(std::span<const TimeFunctions> references, const TimeFunctions& probe,
                        Channels channels);

/// The mean differences of each reference from the others. Absent for only one.
std::optional<Differences> spread(std::span<const TimeFunctions> references, Channels channels);

/// The log ratio of the probe's duration to the references', or 0 for a quicker probe. Absent if
/// a duration is unknown.
std::optional<float> slowness(std::span<const TimeFunctions> references,
                              const TimeFunctions& probe);

}  // namespace ipse::signature_pen
