#include <algorithm>
#include <cmath>
#include <numeric>

#include "signal/smoothing.hpp"
#include "training/augmentation.hpp"

namespace ipse::training {
namespace {

/// Smooth, with a deviation of 1 and bumps about `grain` steps long.
Series wander(Eigen::Index steps, float grain, Random& random) {
  const auto margin = static_cast<Eigen::Index>(3 * grain);
  Series values(steps + 2 * margin);
  for (float& value : values) {
    value = static_cast<float>(random.normal());
  }
  return smoothed(values, grain).segment(margin, steps) * std::sqrt(2 * std::sqrt(pi) * grain);
}

/// The columns at these places, between columns too. Past the last they begin again.
RowMatrix columns_at(const Eigen::Ref<const RowMatrix>& rows, const Series& places) {
  RowMatrix result(rows.rows(), places.size());
  for (Eigen::Index k = 0; k < places.size(); ++k) {
    const auto left = static_cast<Eigen::Index>(places[k]);
    const float share = places[k] - static_cast<float>(left);
    result.col(k) =
        (1 - share) * rows.col(left % rows.cols()) + share * rows.col((left + 1) % rows.cols());
  }
  return result;
}

RowMatrix excerpt(const Tensor& spectrum, const Variation& variation) {
  const Eigen::Index steps = variation.viewer.input.back();
  const float span = static_cast<float>(steps) * (1 + variation.within(variation.amounts.stretch));
  const float slack = std::max(static_cast<float>(spectrum.shape.back()) - span - 1, 0.0F);
  const float first = slack * static_cast<float>(variation.sample.uniform());
  return columns_at(rows_of(spectrum),
                    Series::LinSpaced(steps, first, first + span).round().max(0));
}

void shift_pitch(RowMatrix& bands, float share) {
  const auto last = static_cast<float>(bands.rows() - 1);
  const Series places = (Series::LinSpaced(bands.rows(), 0, last) * (1 + share)).min(last);
  bands = columns_at(RowMatrix(bands.transpose()), places).transpose();
}

/// A room lets each band's energy die away, rather than stop.
void add_echo(RowMatrix& energies, const Variation& variation) {
  const auto decay = static_cast<float>(variation.sample.uniform(0.6, 0.88));
  const auto level = static_cast<float>(variation.sample.uniform(0.1, 1));
  Eigen::ArrayXf tail = Eigen::ArrayXf::Zero(energies.rows());
  for (auto frame : energies.colwise()) {
    const Eigen::ArrayXf direct = frame;
    frame += level * tail;
    tail = decay * tail + (1 - decay) * direct;
  }
}

/// Noise whose colour is roughly that of the speech, from 5 to 30 decibels below it.
void add_noise(RowMatrix& energies, const Variation& variation) {
  const Series level = smoothed(energies.rowwise().mean().log().transpose(), 6) +
                       wander(energies.rows(), 12, variation.sample) -
                       static_cast<float>(variation.sample.uniform(1.2, 7));
  Plane grain(static_cast<int>(energies.rows()), static_cast<int>(energies.cols()));
  cv::RNG(variation.sample.bits()).fill(grain, cv::RNG::NORMAL, 0, 0.7);
  energies +=
      (RowMatrix::Map(grain[0], grain.rows, grain.cols).colwise() + level.transpose()).exp();
}

/// Park and others, 2019: a run of bands and a run of frames are hidden.
void hide_runs(RowMatrix& bands, const Variation& variation) {
  const auto run = [&](Eigen::Index size) {
    const auto length = static_cast<Eigen::Index>(
        variation.sample.uniform(0, variation.amounts.spec_augment) * static_cast<double>(size));
    return Eigen::seqN(variation.sample.index(size - length + 1), length);
  };
  const Eigen::ArrayXf means = bands.rowwise().mean();
  bands(Eigen::placeholders::all, run(bands.cols())).colwise() = means;
  bands(run(bands.rows()), Eigen::placeholders::all) = 0;
}

/// Places from the first step to about the last, at a pace that wanders.
Series wandering_clock(Eigen::Index steps, const Variation& variation) {
  const auto amount = static_cast<float>(variation.amounts.stretch);
  Series pace =
      (amount * (wander(steps, 8, variation.sample) + 0.5F * wander(steps, 1.5F, variation.sample)))
          .exp();
  std::partial_sum(pace.begin(), pace.end(), pace.begin());
  const auto trimmed = [&] {
    return static_cast<float>(variation.sample.uniform(0, variation.amounts.crop));
  };
  const float start = trimmed();
  const float length = 1 - start - trimmed();
  return ((pace - pace[0]) / (pace[steps - 1] - pace[0]) * length + start).max(0) *
         (static_cast<float>(steps) - 1.001F);
}

}  // namespace

Tensor vary_spectrum(const Tensor& spectrum, const Tensor* bystander, const Variation& variation) {
  const Augmentation& amounts = variation.amounts;
  RowMatrix bands = excerpt(spectrum, variation);
  if (amounts.pitch > 0) shift_pitch(bands, variation.within(amounts.pitch));
  bands.rowwise() += variation.within(amounts.gain) * wander(bands.cols(), 25, variation.sample);

  RowMatrix energies = bands.exp();
  if (variation.happens(amounts.echo)) add_echo(energies, variation);
  if (variation.happens(amounts.noise)) add_noise(energies, variation);
  if (bystander != nullptr) {
    const RowMatrix other = excerpt(*bystander, variation).exp();
    const auto level = static_cast<float>(std::exp(-variation.sample.uniform(3, 6)));
    energies += other * (level * energies.mean() / other.mean());
  }
  bands = energies.log();
  hide_runs(bands, variation);
  return tensor_of(bands);
}

Tensor vary_trace(const Tensor& trace, Variation variation) {
  const Augmentation& amounts = variation.amounts;
  const Eigen::Index steps = trace.shape.back();
  RowMatrix path = columns_at(rows_of(trace), wandering_clock(steps, variation));
  for (auto row : path.rowwise()) {
    const float size = deviation(row);
    row += size * static_cast<float>(amounts.elastic) * wander(steps, 7, variation.sample) +
           size * variation.within(amounts.noise) * wander(steps, 0.7F, variation.sample);
  }

  if (variation.mirrors()) path.row(0) *= -1;
  if (variation.mirrors()) path.row(1) *= -1;
  if (variation.mirrors()) path.rowwise().reverseInPlace();
  path.row(0) += (variation.style() + variation.within(amounts.scale / 2)) * path.row(1);
  path.row(1) *= std::exp(variation.style() + variation.within(amounts.scale));
  const float angle = variation.style() + variation.within(amounts.rotation) * pi / 180;
  const Eigen::Matrix2f turn{{std::cos(angle), -std::sin(angle)},
                             {std::sin(angle), std::cos(angle)}};
  return tensor_of((turn * path.matrix()).array());
}

}  // namespace ipse::training
