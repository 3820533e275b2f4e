#include <sndfile.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "core/files.hpp"
#include "modalities/voice/spoiling.hpp"
#include "signal/filterbank.hpp"
#include "signal/matrix.hpp"
#include "signal/stft.hpp"
#include "training/spoof/attacks.hpp"

namespace ipse::training {
namespace {

using filterbank::rate;
using namespace stft;

/// What is left of magnitudes that have been through this many mel bands.
RowMatrix coarsened(const RowMatrix& magnitudes, int bands) {
  const Series mels = (1 + Series::LinSpaced(bins, 0, rate / 2.0F) / 700).log();
  const float step = mels[bins - 1] / static_cast<float>(bands - 1);
  Eigen::MatrixXf triangles(bands, bins);
  for (int band = 0; band < bands; ++band) {
    triangles.row(band) = (1 - (mels / step - static_cast<float>(band)).abs()).max(0);
  }
  const Eigen::VectorXf widths = triangles.rowwise().sum().array() + 1e-6F;
  return magnitudes.matrix() * triangles.transpose() * widths.cwiseInverse().asDiagonal() *
         triangles;
}

}  // namespace

Waveform vocoded(const Waveform& speech, Random& random) {
  if (std::ssize(speech) < frame_size) return speech;
  Spectra spectra = analyse(speech);
  const RowMatrix wanted =
      coarsened(spectra.leftCols(bins).abs2().sqrt(), 50 + static_cast<int>(random.index(60)));
  // A good vocoder keeps the lowest harmonics in phase.
  const auto kept = static_cast<Eigen::Index>(random.index(bins / 5));
  for (Point& value : spectra.middleCols(kept, bins - kept).reshaped()) {
    value = {static_cast<float>(random.uniform(-1, 1)), static_cast<float>(random.uniform(-1, 1))};
  }
  for (std::size_t rounds = 2 + random.index(4);; --rounds) {
    spectra.leftCols(bins) *= wanted / (spectra.leftCols(bins).abs2() + 1e-20F).sqrt();
    Waveform sound = synthesise(spectra);
    if (rounds == 0) return sound;
    spectra = analyse(sound);
  }
}

Waveform through_loudspeaker(Waveform speech, Random& random) {
  const double lowest = random.uniform(150, 700);
  for (std::size_t left = 1 + random.index(2); left > 0; --left) {
    voice::filter(speech, voice::Pass::high, lowest);
  }
  auto sound = Series::Map(speech.data(), std::ssize(speech));
  const auto drive = static_cast<float>(random.uniform(0.3, 3)) / (sound.abs().maxCoeff() + 1e-9F);
  sound = (sound * drive + static_cast<float>(random.uniform(0, 0.2)) * (sound * drive).square())
              .tanh() /
          2;
  voice::filter(speech, voice::Pass::low, random.uniform(3500, 7500));
  return in_room(in_room(speech, random), random);
}

Waveform in_room(const Waveform& speech, Random& random) {
  constexpr int reflections = 60;
  const double decay = random.uniform(0.02, 0.08) * rate;
  const double strength = random.uniform(0.02, 0.2);
  Waveform heard = speech;
  for (int k = 0; k < reflections; ++k) {
    const auto delay = static_cast<Eigen::Index>(30 + random.uniform(0, 3 * decay));
    const Eigen::Index size = std::ssize(speech) - delay;
    if (size <= 0) continue;
    const double gain = random.normal(0, strength) * std::exp(-static_cast<double>(delay) / decay);
    Series::Map(&heard[delay], size) += static_cast<float>(gain) * Series::Map(speech.data(), size);
  }
  return heard;
}

Waveform recoded(const Waveform& speech, Random& random) {
  const int memory = memfd_create("ipse", MFD_CLOEXEC);
  SF_INFO info{};
  info.samplerate = rate;
  info.channels = 1;
  info.format = SF_FORMAT_OGG | SF_FORMAT_OPUS;
  SNDFILE* file = sf_open_fd(memory, SFM_WRITE, &info, SF_FALSE);
  if (file == nullptr) {
    close(memory);
    fail(ErrorCode::internal, "cannot write Opus: {}", sf_strerror(nullptr));
  }
  // libsndfile's levels 0 to 1 are 256 to 6 kbit/s.
  double level = 1 - (random.uniform(12, 48) - 6) / 250;
  sf_command(file, SFC_SET_COMPRESSION_LEVEL, &level, sizeof level);
  const auto sound = Series::Map(speech.data(), std::ssize(speech));
  const Series levelled = sound * (0.5F / (sound.abs().maxCoeff() + 1e-9F));
  sf_write_float(file, levelled.data(), levelled.size());
  sf_close(file);
  SecretBytes bytes(static_cast<std::size_t>(lseek(memory, 0, SEEK_END)));
  bytes.resize(std::max<ssize_t>(pread(memory, bytes.data(), bytes.size(), 0), 0));
  close(memory);
  return decode_audio(Sample::from_bytes("voice", bytes), rate);
}

}  // namespace ipse::training
