#include "modalities/signature_pen/differences.hpp"

#include <algorithm>
#include <cmath>

#include "core/statistics.hpp"
#include "modalities/signature_pen/parameters.hpp"
#include "modalities/trunk_sizes.hpp"
#include "signal/time_warping.hpp"

namespace ipse::signature_pen {
namespace {

using namespace parameters;

/// The reference on the probe's time axis.
RowMatrix warped(const Eigen::Ref<const RowMatrix>& reference, const Warp& warp) {
  RowMatrix sums = RowMatrix::Zero(reference.rows(), reference.cols());
  Series counts = Series::Zero(reference.cols());
  for (const auto [from, to] : warp.path) {
    sums.col(to) += reference.col(from);
    ++counts[to];
  }
  return sums.rowwise() / counts;
}

}  // namespace

Differences differences(std::span<const TimeFunctions> references, const TimeFunctions& probe,
                        Channels channels) {
  const auto probe_rows = probe.rows(channels);
  RowMatrix residual = probe_rows;
  std::vector<float> distances;
  for (const TimeFunctions& reference : references) {
    const auto rows = reference.rows(channels);
    const Warp onto_probe = channels == Channels::learned
                                ? warp(rows, probe_rows, learned_hold_penalty, learned_band)
                                : warp(rows, probe_rows, hold_penalty, warping_band);
    residual -= warped(rows, onto_probe) / static_cast<float>(references.size());
    distances.push_back(onto_probe.distance);
  }
  residual = residual.abs();
  std::ranges::sort(distances);
  const std::size_t second = std::min<std::size_t>(1, distances.size() - 1);
  const Series overall = residual.colwise().mean();
  return {
      (distances[0] + distances[second]) / 2, overall.mean(), quantile(overall, 1.0 / 3),
      channels == Channels::with_pressure ? residual.row(TimeFunctions::pressure_row).mean() : 0};
}

std::optional<Differences> spread(std::span<const TimeFunctions> references, Channels channels) {
  if (references.size() < 2) return std::nullopt;
  std::vector<TimeFunctions> rotated(std::from_range, references);
  Differences total = Differences::Zero();
  for (std::size_t left = rotated.size(); left > 0; --left) {
    total += differences(std::span(rotated).subspan(1), rotated[0], channels);
    std::ranges::rotate(rotated, rotated.begin() + 1);
  }
  return total / static_cast<float>(references.size());
}

std::optional<float> slowness(std::span<const TimeFunctions> references,
                              const TimeFunctions& probe) {
  float total = 0;
  for (const TimeFunctions& reference : references) {
    if (reference.seconds() <= 0 || probe.seconds() <= 0) return std::nullopt;
    total += std::log(probe.seconds() / reference.seconds());
  }
  return std::max(0.0F, total / static_cast<float>(references.size()));
}

}  // namespace ipse::signature_pen
