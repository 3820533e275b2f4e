#include "modalities/voice/view.hpp"

#include "modalities/voice/speech.hpp"
#include "signal/filterbank.hpp"

namespace ipse::voice {
namespace {

// A small network finds any two voices alike on a telephone, so quality follows the high bands.
constexpr double narrow_level = -35;
constexpr double wide_level = -15;

Gated<View> view(const Capture& capture) {
  const auto& speech = static_cast<const Speech&>(capture);
  const double quality = (speech.high_band_level - narrow_level) / (wide_level - narrow_level);
  return View{tensor_of(speech.filterbanks.transpose()), static_cast<float>(quality)};
}

/// A microphone adds a constant to each band. The floor hides how quiet the room was.
Tensor without_channel(const Tensor& values) {
  constexpr float depth = 8;  // 35 decibels.
  RowMatrix bands = rows_of(values);
  const Eigen::ArrayXf floor = bands.exp().rowwise().mean().log() - depth;
  bands = (bands.colwise() - floor).max(0);
  return tensor_of((bands.colwise() - bands.rowwise().mean()) / 2);
}

}  // namespace

const Viewer& viewer() {
  static const Viewer viewer{.kind = Viewer::Kind::spectrum,
                             .view = view,
                             .finish = without_channel,
                             .input = {filterbank::bands, 200},
                             .stride = 4};
  return viewer;
}

}  // namespace ipse::voice
