#include "modalities/voice/speech_detection.hpp"

#include <algorithm>
#include <cmath>

#include "core/statistics.hpp"
#include "modalities/voice/parameters.hpp"
#include "signal/filterbank.hpp"

namespace ipse::voice {

using namespace parameters;

float decibels(float energy) {
  return 10 * std::log10(energy + 1e-12F);
}

Activity detect_speech(const RowMatrix& energies) {
  const Eigen::ArrayXf levels =
      energies.middleCols(first_speech_band, speech_bands).rowwise().sum().unaryExpr(&decibels);
  const Eigen::Index frames = levels.size();

  // The peak ignores clicks, yet finds a few words in a long silence.
  Activity activity;
  activity.peak_level = quantile(levels, std::max(0.95, 1 - 30.0 / static_cast<double>(frames)));
  activity.noise_level = quantile(levels, 0.05);
  const float threshold =
      std::max(activity.peak_level - speech_range, activity.noise_level + above_noise);

  Eigen::Index next = 0;
  for (Eigen::Index frame = 0; frame < frames; ++frame) {
    if (levels[frame] > activity.peak_level - loud_range && activity.loud.size() < most_frames) {
      activity.loud.push_back(frame);
    }
    if (levels[frame] <= threshold || activity.kept.size() >= most_frames) continue;
    activity.seconds += 1.0 / filterbank::frames_a_second;
    const Eigen::Index end = std::min(frame + kept_pause_frames + 1, frames);
    for (next = std::max(next, frame - kept_pause_frames); next < end; ++next) {
      if (levels[next] > activity.peak_level - dead_range) activity.kept.push_back(next);
    }
  }
  return activity;
}

}  // namespace ipse::voice
