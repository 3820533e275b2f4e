#include "media/ffmpeg/decoder.hpp"

#include <format>

namespace ipse::ffmpeg {

Decoder::Decoder(const AVStream& stream, std::int64_t most_pixels, int strictness, Take take)
    : stream_(stream.index), take_(std::move(take)) {
  const AVCodec* codec = avcodec_find_decoder(stream.codecpar->codec_id);
  context_.reset(made(avcodec_alloc_context3(codec)));
  check(avcodec_parameters_to_context(context_.get(), stream.codecpar));
  context_->pkt_timebase = stream.time_base;
  context_->max_pixels = most_pixels;
  context_->err_recognition = strictness;
  context_->codec_whitelist = av_strdup(codecs);
  if (codec == nullptr || avcodec_open2(context_.get(), codec, nullptr) < 0) {
    refuse(std::format("its codec, {}, cannot be read", avcodec_get_name(context_->codec_id)));
  }
}

void Decoder::feed(const AVPacket* packet) {
  if (packet != nullptr && packet->stream_index != stream_) return;
  if (packet != nullptr && (packet->flags & AV_PKT_FLAG_CORRUPT) != 0) check(AVERROR_INVALIDDATA);
  check(avcodec_send_packet(context_.get(), packet));
  while (true) {
    const int status = avcodec_receive_frame(context_.get(), frame_.get());
    if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
    check(status);
    take_(*frame_);
  }
}

}  // namespace ipse::ffmpeg
