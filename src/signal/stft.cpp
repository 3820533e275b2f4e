#include "signal/stft.hpp"

#include "signal/planes.hpp"

namespace ipse::stft {
namespace {

const Series& hann_window() {
  static const Series hann =
      0.5F - 0.5F * Series::LinSpaced(frame_size + 1, 0, 2 * pi).head(frame_size).cos();
  return hann;
}

cv::Mat as_mat(Spectra& spectra) {
  return {static_cast<int>(spectra.rows()), frame_size, CV_32FC2, spectra.data()};
}

}  // namespace

Spectra analyse(std::span<const float> sound) {
  Plane frames((static_cast<int>(sound.size()) - frame_size) / hop + 1, frame_size);
  for (int row = 0; row < frames.rows; ++row) {
    Series::Map(frames[row], frame_size) =
        Series::Map(&sound[std::size_t{hop} * row], frame_size) * hann_window();
  }
  Spectra spectra(frames.rows, frame_size);
  cv::dft(frames, as_mat(spectra), cv::DFT_ROWS | cv::DFT_COMPLEX_OUTPUT);
  return spectra;
}

Secret<float> synthesise(Spectra spectra) {
  Plane frames;
  cv::idft(as_mat(spectra), frames, cv::DFT_ROWS | cv::DFT_REAL_OUTPUT | cv::DFT_SCALE);
  Secret<float> sound(std::size_t{hop} * (frames.rows - 1) + frame_size);
  for (int row = 0; row < frames.rows; ++row) {
    Series::Map(&sound[std::size_t{hop} * row], frame_size) +=
        Series::Map(frames[row], frame_size) * hann_window() / 1.5F;
  }
  return sound;
}

}  // namespace ipse::stft
