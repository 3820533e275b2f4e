#include "modalities/voice/voice.hpp"

#include <algorithm>
#include <cmath>

#include "media/audio.hpp"
#include "modalities/voice/campplus.hpp"
#include "modalities/voice/gate.hpp"
#include "modalities/voice/parameters.hpp"
#include "modalities/voice/pitch.hpp"
#include "modalities/voice/speech_detection.hpp"
#include "modalities/voice/spoiling.hpp"
#include "modalities/voice/spoof_checks.hpp"
#include "modalities/voice/view.hpp"
#include "pack/model_folder.hpp"
#include "signal/filterbank.hpp"

namespace ipse::voice {
namespace {

using namespace parameters;

std::unique_ptr<Speech> extract_speech(const RowMatrix& energies, const Activity& activity) {
  const RowMatrix kept = energies(activity.kept, Eigen::placeholders::all);
  const float gain = std::pow(10.0F, std::max(0.0F, quiet_level - activity.peak_level) / 10);
  const Series floor = kept.colwise().mean() * band_floor;
  auto speech = std::make_unique<Speech>();
  speech->filterbanks = filterbank::logarithm((kept.rowwise() + floor) * gain);
  speech->seconds = activity.seconds;
  speech->high_band_level =
      decibels(kept.rightCols(filterbank::bands - first_high_band).sum() / kept.sum());
  return speech;
}

Waveform sound_of(const std::vector<Eigen::Index>& frames, std::span<const float> waveform) {
  Waveform kept;
  kept.reserve(frames.size() * filterbank::frame_shift);
  for (const Eigen::Index frame : frames) {
    kept.append_range(waveform.subspan(frame * filterbank::frame_shift, filterbank::frame_shift));
  }
  return kept;
}

/// From a loud frame to a loud frame, so that it has little silence.
Waveform fullest_part(const Waveform& waveform, const std::vector<Eigen::Index>& loud) {
  constexpr Eigen::Index most_excerpt_frames = 384;
  std::span<const Eigen::Index> best;
  for (auto first = loud.begin(); first != loud.end(); ++first) {
    const auto end = std::lower_bound(first, loud.end(), *first + most_excerpt_frames);
    if (end - first > std::ssize(best)) best = {first, end};
  }
  const Eigen::Index first = best.front() * filterbank::frame_shift;
  const Eigen::Index end = best.back() * filterbank::frame_shift + filterbank::frame_length;
  // What is around a few words is more natural than those words repeated.
  const Eigen::Index size =
      std::min(std::max<Eigen::Index>(end - first, spoof_window), std::ssize(waveform));
  const Eigen::Index start =
      std::clamp<Eigen::Index>((first + end - size) / 2, 0, std::ssize(waveform) - size);
  return {std::from_range, std::span(waveform).subspan(start, size)};
}

class Voice : public Trait {
 public:
  explicit Voice(ModelFolder models) : models_(std::move(models)) {}

  Gated<std::unique_ptr<Capture>> capture(const Sample& sample, Findings& findings) const override {
    const Waveform waveform = decode_audio(sample, filterbank::rate);
    findings.push_back({"seconds", static_cast<double>(waveform.size()) / filterbank::rate});

    const RowMatrix energies = filterbank::energies(waveform);
    if (energies.rows() == 0) return std::unexpected(too_little_speech);
    if (!std::isfinite(energies.sum())) return std::unexpected(not_finite);

    const Activity activity = detect_speech(energies);
    if (const auto passed = gate(waveform, energies, activity, findings); !passed) {
      return std::unexpected(passed.error());
    }
    std::unique_ptr<Speech> speech = extract_speech(energies, activity);
    speech->waveform = sound_of(activity.kept, waveform);
    speech->excerpt = fullest_part(waveform, activity.loud);
    const Eigen::ArrayXf in_telephone_band = energies.middleCols(10, 40).rowwise().sum();
    speech->mark = Mark::of_sound(in_telephone_band);
    return speech;
  }

  [[nodiscard]] std::unique_ptr<TraitEncoder> encoder(std::string_view id,
                                                      const Projection& projection) const override {
    return id == campplus_id ? make_campplus(models_, projection) : nullptr;
  }

  std::vector<SpoiledSample> spoil(const Sample& sample, std::span<const Sample> bystanders,
                                   Random& random) const override {
    return voice::spoil(decode_audio(sample, filterbank::rate), bystanders, random);
  }

 private:
  ModelFolder models_;
};

}  // namespace

TraitEntry entry() {
  return {.info = {"voice", "WAV, FLAC, Ogg, Opus, MP3, M4A or WebM"},
          .models = {&campplus_recipe},
          .make = [](const ModelFolder& models) -> std::unique_ptr<Trait> {
            return std::make_unique<Voice>(models);
          },
          .viewer = &viewer(),
          .spoof_checks = spoof_checks(),
          .in_video = true,
          .manner = manner};
}

}  // namespace ipse::voice
