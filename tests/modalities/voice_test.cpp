#include <sndfile.h>

#include <cmath>
#include <functional>
#include <limits>
#include <numbers>

#include "inference/network.hpp"
#include "media/audio.hpp"
#include "modalities/voice/campplus.hpp"
#include "modalities/voice/campplus_graph.hpp"
#include "pack/model_folder.hpp"
#include "signal/filterbank.hpp"
#include "support/media_files.hpp"
#include "support/support.hpp"

namespace ipse::test {
namespace {

constexpr int rate = 16'000;

/// The gate needs no model.
std::string refusal_of(const std::function<double(double)>& sound, double seconds = 3) {
  std::vector<float> pcm(static_cast<std::size_t>(seconds * rate));
  for (std::size_t i = 0; i < pcm.size(); ++i) {
    pcm[i] = static_cast<float>(sound(static_cast<double>(i) / rate));
  }
  const Encoder encoder({.models = "/dev/null/no models"});
  return encoder.encode(Sample::voice(pcm, rate)).refusal.value_or(Reason{}).code;
}

double wave(double cycles) {
  return 0.3 * std::sin(2 * std::numbers::pi * cycles);
}

double in_bursts(double t, double value) {
  return std::fmod(t, 0.5) < 0.3 ? value : 0;
}

TEST(VoiceGate, RefusesSilence) {
  Random random(1);
  EXPECT_EQ(refusal_of([](double) { return 0; }), "silence");
  EXPECT_EQ(refusal_of([](double) { return 0.5; }), "silence");
  EXPECT_EQ(refusal_of([&](double) { return random.normal(0, 5e-6); }), "silence");
  EXPECT_EQ(refusal_of([](double) { return 0; }, 0), "too_little_speech");
}

TEST(VoiceGate, RefusesNoise) {
  Random random(2);
  double rumble = 0;
  EXPECT_EQ(refusal_of([&](double) { return random.normal(0, 0.1); }), "noise");
  EXPECT_EQ(refusal_of([&](double t) { return in_bursts(t, random.normal(0, 0.1)); }), "noise");
  EXPECT_EQ(refusal_of([&](double t) {
              return in_bursts(t, rumble = 0.98 * rumble + random.normal(0, 0.01));
            }),
            "noise");
}

TEST(VoiceGate, RefusesTones) {
  Random random(3);
  EXPECT_EQ(refusal_of([](double t) { return wave(440 * t); }), "tone");
  EXPECT_EQ(refusal_of([](double t) { return wave(100 * t + 400 * t * t); }), "tone");
  EXPECT_EQ(refusal_of([](double t) { return in_bursts(t, wave(697 * t) + wave(1209 * t)); }),
            "tone");
  EXPECT_EQ(refusal_of([](double t) { return in_bursts(t, std::fmod(120 * t, 1) - 0.5); }), "tone");
  EXPECT_EQ(
      refusal_of([&](double t) { return in_bursts(t, wave(440 * t)) + random.normal(0, 0.02); }),
      "tone");
}

TEST(VoiceGate, RefusesNumbersThatAreNotFinite) {
  for (const double bad :
       {std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::infinity(), 1e30}) {
    EXPECT_EQ(refusal_of([&](double t) { return t == 1 ? bad : wave(200 * t); }), "not_finite");
  }
}

class Voice : public WithRealPeople {
 protected:
  static Sample original() {
    return Sample::voice(data_folder() / "av-voxceleb/vc002/vc002_1.wav");
  }
  static Waveform speech(int at_rate = rate) { return decode_audio(original(), at_rate); }

  [[nodiscard]] double likeness_of(const Waveform& pcm) const {
    return likeness(original(), Sample::voice(pcm, rate));
  }
};

TEST_F(Voice, TheEightBitGraphComputesWhatTheExportDoes) {
  // A whole number of pooling windows, on which all exports agree.
  const RowMatrix frames = filterbank::logarithm(filterbank::energies(speech())).topRows(400);
  Tensor input = Tensor::zeros<float>({400, 80});
  RowMatrix::Map(input.values<float>().data(), 400, 80) =
      frames.rowwise() - frames.colwise().mean();

  const ModelFolder folder(options_);
  const Tensor ours = folder.load(voice::campplus_recipe).run(voice::campplus_inputs(input)).at(0);
  input.shape = {1, 400, 80};
  const Tensor exact =
      Network(read_file(folder.file_of(catalogue_entry("campplus")), 99 * megabyte))
          .run(input)
          .at(0);
  const auto unit = [](const Tensor& t) {
    return Eigen::VectorXf::Map(t.values<float>().data(), 192).normalized();
  };
  EXPECT_GT(unit(ours).dot(unit(exact)), 0.99);
}

using VoiceGraph = WithModels;

TEST_F(VoiceGraph, NoConvolutionCanSaturateOnAvx2) {
  const fs::path file = ModelFolder(options_).file_of(catalogue_entry("campplus"));
  const Graph graph = voice::rebuild_campplus(parse_onnx(read_file(file, 99 * megabyte)));
  int largest = 0;
  for (const Node& node : graph.nodes) {
    if (!node.op.ends_with("QLinearConv")) continue;
    for (const std::int8_t weight : graph.constant_named(node.inputs[3]).values<std::int8_t>()) {
      largest = std::max(largest, std::abs(weight));
    }
  }
  EXPECT_GT(largest, 0);
  EXPECT_LE(2 * 255 * largest, std::numeric_limits<std::int16_t>::max());
}

TEST_F(Voice, FormatRateAndChannelsDoNotMatter) {
  std::vector<float> right_channel_only;
  for (const float value : speech(44'100)) {
    right_channel_only.insert(right_channel_only.end(), {0, value});
  }
  for (const int format :
       {SF_FORMAT_FLAC | SF_FORMAT_PCM_16, SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III}) {
    const Bytes file = audio_file(format, right_channel_only, 44'100, 2);
    EXPECT_GT(likeness(original(), Sample::from_bytes("voice", file)), 0.95) << format;
  }
}

TEST_F(Voice, LevelAndLongSilenceDoNotMatter) {
  Waveform quiet = speech();
  for (float& value : quiet) {
    value /= 100;
  }
  EXPECT_GT(likeness_of(quiet), 0.97);

  Waveform late(120UZ * rate);
  late.append_range(speech());
  late.resize(late.size() + 60UZ * rate);
  EXPECT_GT(likeness_of(late), 0.97);
}

TEST_F(Voice, AShortOneCountsForLessAndAScrapIsRefused) {
  const Waveform whole = speech();
  const auto part = [&](double seconds) {
    return Sample::voice(std::span(whole).subspan(rate, static_cast<std::size_t>(seconds * rate)),
                         rate);
  };
  EXPECT_LT(encoded(part(1.2)).quality, encoded(original()).quality - 0.2);
  EXPECT_EQ(refusal(part(0.35)), "too_little_speech");
}

TEST_F(Voice, TheSameInputGivesTheSameTemplateWhateverCameBefore) {
  const Template first = encoded(original());
  std::ignore = encoded(Sample::voice(data_folder() / "av-voxceleb/vc004/vc004_1.opus"));
  EXPECT_EQ(encoded(original()), first);
}

}  // namespace
}  // namespace ipse::test
