extern "C" {
#include <libswresample/swresample.h>
}

#include <algorithm>
#include <cmath>
#include <format>
#include <optional>
#include <vector>

#include "media/ffmpeg/decoder.hpp"
#include "media/ffmpeg/decoding.hpp"
#include "media/ffmpeg/pixels.hpp"

namespace ipse {
namespace {

using namespace ffmpeg;

constexpr std::int64_t most_pixels = std::int64_t{4096} * 4096;
constexpr double most_frames_a_second = 500;

void check_length(double seconds, double most) {
  if (seconds > most) refuse(std::format("longer than the limit of {:g} seconds", most));
}

/// Tells each frame's time, and holds a stream to its limit whatever its header says.
class StreamClock {
 public:
  StreamClock(const AVStream& stream, double most_seconds)
      : tick_(av_q2d(stream.time_base)), most_seconds_(most_seconds) {}

  double time_of(const AVFrame& frame) {
    if (frame.best_effort_timestamp != AV_NOPTS_VALUE) {
      seconds_ = static_cast<double>(frame.best_effort_timestamp) * tick_;
    }
    first_ = first_.value_or(seconds_);
    check_length(std::max(std::abs(seconds_ - *first_), ++frames_ / most_frames_a_second),
                 most_seconds_);
    return seconds_;
  }

 private:
  double tick_;
  double most_seconds_;
  double seconds_ = 0;
  std::optional<double> first_;
  double frames_ = 0;
};

class Pictures {
 public:
  Pictures(const AVStream& stream, const ClipSink& sink)
      : sink_(sink),
        clock_(stream, sink.most_seconds),
        orientation_(
            orientation_in(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data)) {
    if (std::int64_t{stream.codecpar->width} * stream.codecpar->height > most_pixels) {
      refuse("the clip's pictures are over the limit of 16 megapixels");
    }
  }

  void operator()(const AVFrame& frame) {
    const double seconds = clock_.time_of(frame);
    if (last_ && seconds - *last_ < sink_.least_interval) return;
    last_ = seconds;
    const double aspect = frame.sample_aspect_ratio.num > 0 ? av_q2d(frame.sample_aspect_ratio) : 1;
    const double width = frame.width * std::clamp(aspect, 0.25, 4.0);
    const double scale = std::min(1.0, sink_.longest_side / std::max<double>(width, frame.height));
    const auto scaled = [&](double side) {
      return std::max(2, static_cast<int>(std::lround(side * scale)));
    };
    sink_.picture({seconds, scaler_(frame, scaled(width), scaled(frame.height)), orientation_});
  }

 private:
  const ClipSink& sink_;
  StreamClock clock_;
  int orientation_;
  std::optional<double> last_;
  Scaler scaler_{0};
};

class Sounds {
 public:
  Sounds(const AVStream& stream, const ClipSink& sink)
      : sink_(sink), clock_(stream, sink.most_seconds) {}

  void operator()(AVFrame& frame) {
    const double seconds = clock_.time_of(frame);
    if (frame.ch_layout.order == AV_CHANNEL_ORDER_UNSPEC) {
      av_channel_layout_default(&frame.ch_layout, frame.ch_layout.nb_channels);
    }
    const Owned<AVFrame, av_frame_free> floats(made(av_frame_alloc()));
    check(av_channel_layout_copy(&floats->ch_layout, &frame.ch_layout));
    floats->sample_rate = frame.sample_rate;
    floats->format = AV_SAMPLE_FMT_FLT;
    check(swr_convert_frame(converter_.get(), floats.get(), &frame));
    const int channels = floats->ch_layout.nb_channels;
    const auto* values = reinterpret_cast<const float*>(floats->data[0]);
    sink_.sound({seconds,
                 {values, static_cast<std::size_t>(floats->nb_samples) * channels},
                 frame.sample_rate,
                 channels});
  }

 private:
  const ClipSink& sink_;
  StreamClock clock_;
  Owned<SwrContext, swr_free> converter_{made(swr_alloc())};
};

const AVStream* first_stream(const Container& clip, AVMediaType type) {
  for (const AVStream* stream : clip.streams()) {
    const bool is_cover = (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
    if (stream->codecpar->codec_type == type && !is_cover) return stream;
  }
  return nullptr;
}

}  // namespace

void ipse_decode_clip(std::span<const std::uint8_t> file, const ClipSink& sink) {
  Container clip(file);
  check_length(static_cast<double>(clip.format().duration) / AV_TIME_BASE, sink.most_seconds);

  std::optional<Pictures> pictures;
  std::optional<Sounds> sounds;
  std::vector<Decoder> decoders;
  if (const AVStream* stream = first_stream(clip, AVMEDIA_TYPE_VIDEO);
      stream != nullptr && sink.picture) {
    decoders.emplace_back(*stream, most_pixels, 0, std::ref(pictures.emplace(*stream, sink)));
  }
  if (const AVStream* stream = first_stream(clip, AVMEDIA_TYPE_AUDIO);
      stream != nullptr && sink.sound) {
    decoders.emplace_back(*stream, most_pixels, 0, std::ref(sounds.emplace(*stream, sink)));
  }

  for (bool more = !decoders.empty(); more;) {
    const AVPacket* packet = clip.next_packet();
    more = packet != nullptr;
    for (Decoder& decoder : decoders) {
      decoder.feed(packet);
    }
  }
}

}  // namespace ipse
