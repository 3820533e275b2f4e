#include <algorithm>
#include <cmath>

#include "training/augmentation.hpp"

namespace ipse::training {
namespace {

/// Played a little faster or slower, which moves the pitch. Past its end it begins again.
Series played(const Tensor& sound, const Variation& variation) {
  const Eigen::Index size = variation.viewer.input.back();
  const auto values = sound.values<float>();
  const double pace = 1 + variation.within(variation.amounts.pitch);
  const double slack = static_cast<double>(values.size()) - pace * static_cast<double>(size) - 1;
  const double first = std::floor(variation.sample.uniform(0, std::max(slack, 0.0)));
  return Series::NullaryExpr(size, [&](Eigen::Index k) {
    const double place = first + pace * static_cast<double>(k);
    const auto at = [&](std::size_t i) {
      return values[i < values.size() ? i : i % values.size()];
    };
    const auto left = static_cast<std::size_t>(place);
    return std::lerp(at(left), at(left + 1), static_cast<float>(place - static_cast<double>(left)));
  });
}

/// Reflections of up to 150 ms, the later the fainter.
void reflect(Series& sound, const Variation& variation) {
  constexpr Eigen::Index longest = 2400;
  const Series direct = sound;
  const float level = variation.within(0.4);
  for (int k = 0; k < 24; ++k) {
    const auto delay = static_cast<Eigen::Index>(variation.sample.uniform(20, longest));
    const float gain =
        level * variation.within(std::exp(-2.0 * static_cast<double>(delay) / longest));
    sound.tail(sound.size() - delay) += gain * direct.head(sound.size() - delay);
  }
}

/// From white to brown.
Series hiss(Eigen::Index size, const Variation& variation) {
  Series noise(size);
  cv::RNG(variation.sample.bits())
      .fill(Plane(1, static_cast<int>(size), noise.data()), cv::RNG::NORMAL, 0, 1);
  const auto memory = static_cast<float>(variation.sample.uniform(0.5, 0.99));
  for (Eigen::Index k = 1; k < size; ++k) {
    noise[k] += memory * noise[k - 1];
  }
  return noise;
}

void mix_in(Series& sound, const Series& other, double decibels_below) {
  const float ratio = std::sqrt(sound.square().sum() / (other.square().sum() + 1e-20F));
  sound += other * (ratio * static_cast<float>(std::pow(10, -decibels_below / 20)));
}

}  // namespace

Tensor vary_waveform(const Tensor& waveform, const Tensor* bystander, const Variation& variation) {
  const Augmentation& amounts = variation.amounts;
  Series sound = played(waveform, variation);
  sound *= (Series::LinSpaced(sound.size(), -0.5F, 0.5F) * variation.within(amounts.gain)).exp();
  if (variation.happens(amounts.echo)) reflect(sound, variation);
  if (variation.happens(amounts.noise)) {
    mix_in(sound, hiss(sound.size(), variation), variation.sample.uniform(10, 35));
  }
  if (bystander != nullptr) {
    mix_in(sound, played(*bystander, variation), variation.sample.uniform(13, 26));
  }
  const auto hidden = static_cast<Eigen::Index>(variation.sample.uniform(0, amounts.spec_augment) *
                                                static_cast<double>(sound.size()));
  sound(Eigen::seqN(variation.sample.index(sound.size() - hidden + 1), hidden)) = 0;
  return tensor_of(sound);
}

}  // namespace ipse::training
