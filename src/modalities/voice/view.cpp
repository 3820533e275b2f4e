#include "modalities/voice/view.hpp"

#include <cmath>

#include "modalities/voice/speech.hpp"
#include "signal/filterbank.hpp"
#include "signal/noise_reduction.hpp"
#include "signal/smoothing.hpp"

namespace ipse::voice {
namespace {

// A small network finds any two voices alike on a telephone, so quality follows the high bands.
constexpr double narrow_level = -35;
constexpr double wide_level = -15;

constexpr int training_frames = 200;
constexpr int cepstra = 30;
constexpr int waveform_unit = 1280;  // The longest span that P-1DWCBiNet pools.

float quality_to_trunks(const Speech& speech) {
  return static_cast<float>((speech.high_band_level - narrow_level) / (wide_level - narrow_level));
}

Gated<View> view(const Capture& capture) {
  const auto& speech = static_cast<const Speech&>(capture);
  return View{tensor_of(speech.filterbanks.transpose()), quality_to_trunks(speech)};
}

Gated<View> view_waveform(const Capture& capture) {
  const auto& speech = static_cast<const Speech&>(capture);
  return View{tensor_of(Series::Map(speech.waveform.data(), std::ssize(speech.waveform))),
              quality_to_trunks(speech)};
}

/// A microphone adds a constant to each band. The floor hides how quiet the room was.
Tensor without_channel(const Tensor& values) {
  constexpr float depth = 8;  // 35 decibels.
  RowMatrix bands = rows_of(values);
  const Eigen::ArrayXf floor = bands.exp().rowwise().mean().log() - depth;
  bands = (bands.colwise() - floor).max(0);
  return tensor_of((bands.colwise() - bands.rowwise().mean()) / 2);
}

/// The orthonormal DCT-II of each frame, cut short.
Tensor mel_cepstra(const Tensor& values) {
  static const Eigen::MatrixXf cosines = Eigen::MatrixXf::NullaryExpr(
      cepstra, filterbank::bands, [](Eigen::Index order, Eigen::Index band) {
        const float angle =
            pi * static_cast<float>(order * (2 * band + 1)) / (2 * filterbank::bands);
        return std::cos(angle) * std::sqrt((order == 0 ? 1.0F : 2.0F) / filterbank::bands);
      });
  return tensor_of((cosines * rows_of(without_channel(values)).matrix()).array());
}

/// With the high bands lifted, as filterbanks have them, and in whole units of pooling.
Tensor levelled(const Tensor& values) {
  const Series sound = rows_of(values);
  const Eigen::Index size = sound.size();
  Series lifted = Series::Zero((size + waveform_unit - 1) / waveform_unit * waveform_unit);
  lifted.segment(1, size - 1) = standardised(sound.tail(size - 1) - 0.97F * sound.head(size - 1));
  return tensor_of(lifted);
}

Viewer of_spectrum(std::string_view name, std::string_view method, decltype(Viewer::finish) finish,
                   std::int64_t rows) {
  return {.name = name,
          .method = method,
          .kind = Viewer::Kind::spectrum,
          .view = view,
          .finish = finish,
          .input = {rows, training_frames},
          .stride = 4};
}

Viewer of_waveform(std::string_view name, std::string_view method,
                   decltype(Viewer::finish) finish) {
  return {.name = name,
          .method = method,
          .views = "waveform-1",
          .kind = Viewer::Kind::waveform,
          .view = view_waveform,
          .finish = finish,
          .input = {1, std::int64_t{training_frames} * filterbank::frame_shift}};
}

}  // namespace

const Viewer& viewer() {
  static const Viewer viewer = [] {
    Viewer usual = of_spectrum("", trunks_method, without_channel, filterbank::bands);
    usual.others = {
        of_spectrum("mfcc", "mfcc-1", mel_cepstra, cepstra),
        of_waveform("waveform", "waveform-1", levelled),
        of_waveform("denoised-waveform", "denoised-waveform-1", [](const Tensor& values) {
          return levelled(tensor_of(without_noise(rows_of(values))));
        })};
    return usual;
  }();
  return viewer;
}

}  // namespace ipse::voice
