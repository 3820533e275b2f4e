#pragma once

#include "core/random.hpp"
#include "modalities/viewer.hpp"
#include "training/recipe.hpp"

namespace ipse::training {

/// One draw of the changes that a recipe allows.
struct Variation {
  const Viewer& viewer;
  Augmentation amounts;
  /// Draws the changes that make another person of this one. The same for all their samples.
  Random person;
  Random& sample;

  /// Within `amount` of zero.
  [[nodiscard]] float within(double amount) const {
    return static_cast<float>(sample.uniform(-amount, amount));
  }
  [[nodiscard]] bool happens(double chance) const { return sample.uniform() < chance; }
  /// A mirror image is the same person, or else a new one.
  bool mirrors() {
    return amounts.flip && (viewer.mirror_keeps_identity ? sample : person).uniform() < 0.5;
  }
  /// Within the recipe's `restyle` of zero.
  float style() { return static_cast<float>(person.uniform(-amounts.restyle, amounts.restyle)); }
};

Tensor vary_picture(const Tensor& picture, Variation variation);
/// Cut to the viewer's length. `bystander` is someone else's, heard in the background.
Tensor vary_spectrum(const Tensor& spectrum, const Tensor* bystander, const Variation& variation);
Tensor vary_waveform(const Tensor& waveform, const Tensor* bystander, const Variation& variation);
Tensor vary_trace(const Tensor& trace, Variation variation);

/// What the network is given of a view: varied as its kind is, and finished.
inline Tensor input_of(const Tensor& view, const Tensor* bystander, const Variation& variation) {
  const Viewer& viewer = variation.viewer;
  if (viewer.hears()) {
    const auto vary = viewer.kind == Viewer::Kind::spectrum ? vary_spectrum : vary_waveform;
    return viewer.finished(vary(view, bystander, variation));
  }
  const auto vary = viewer.kind == Viewer::Kind::picture ? vary_picture : vary_trace;
  return viewer.finished(vary(view, variation));
}

/// Light, colour, focus and noise, of planes from 0 to 1.
void relight(std::vector<Plane>& planes, const Augmentation& amounts, Random& random);

/// What a forger makes of a sample: the same shapes, less exactly and in another rhythm.
Augmentation imitating(Augmentation amounts);

}  // namespace ipse::training
