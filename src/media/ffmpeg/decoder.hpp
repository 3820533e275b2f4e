#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
}

#include <functional>

#include "media/ffmpeg/container.hpp"

namespace ipse::ffmpeg {

// Each codec is more code for a hostile file to reach.
inline constexpr const char* codecs =
    "h264,hevc,vp8,vp9,libdav1d,mpeg4,mjpeg,mpeg1video,mpeg2video,vp6f,flv,prores,ffv1,"
    "aac,opus,vorbis,mp3float,mp2,mp2float,mp3,flac,alac,amrnb,amrwb,pcm_s16le,pcm_s16be,pcm_s24le,"
    "pcm_f32le";

/// Turns one stream's packets into frames.
class Decoder {
 public:
  using Take = std::function<void(AVFrame& frame)>;

  /// A larger frame is damage. `strictness` is FFmpeg's `AV_EF_` flags.
  Decoder(const AVStream& stream, std::int64_t most_pixels, int strictness, Take take);

  /// Passes over other streams' packets. Null at the end.
  void feed(const AVPacket* packet);

 private:
  int stream_;
  Take take_;
  Owned<AVCodecContext, avcodec_free_context> context_;
  Owned<AVFrame, av_frame_free> frame_{made(av_frame_alloc())};
};

}  // namespace ipse::ffmpeg
