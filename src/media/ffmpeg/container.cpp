#include "media/ffmpeg/container.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <mutex>

#include "ipse/error.hpp"
#include "media/ffmpeg/decoder.hpp"

namespace ipse::ffmpeg {
namespace {

// Each format is more code for a hostile file to reach.
constexpr const char* formats = "mov,matroska,avi,mpeg,flv";

/// A file that ends before its own index does is otherwise read, as far as it goes, with no error.
void check_whole(std::span<AVStream*> streams, std::int64_t size) {
  for (AVStream* stream : streams) {
    const AVIndexEntry* last =
        avformat_index_get_entry(stream, avformat_index_get_entries_count(stream) - 1);
    if (last != nullptr && last->pos + last->size > size) check(AVERROR_EOF);
  }
}

}  // namespace

void refuse(const std::string& cause) {
  throw Error(ErrorCode::bad_file, cause);
}

int check(int status) {
  if (status >= 0) return status;
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(status, text.data(), text.size());
  refuse(std::format("the file is truncated or damaged: {}", text.data()));
}

Container::Container(std::span<const std::uint8_t> file) : file_(file) {
  // Its messages would land on the application's standard error.
  static std::once_flag once;
  std::call_once(once, [] { av_log_set_level(AV_LOG_QUIET); });

  constexpr int buffer_size = 1 << 16;
  auto* buffer = static_cast<unsigned char*>(made(av_malloc(buffer_size)));
  io_.reset(made(avio_alloc_context(buffer, buffer_size, 0, this, read, nullptr, seek)));
  AVFormatContext* opened = made(avformat_alloc_context());
  opened->pb = io_.get();
  opened->io_open = [](auto...) { return AVERROR(EPERM); };
  opened->format_whitelist = av_strdup(formats);
  opened->codec_whitelist = av_strdup(codecs);
  check(avformat_open_input(&opened, "", nullptr, nullptr));
  format_.reset(opened);
  // Only MPEG and FLV keep what their streams are out of a header.
  if ((opened->ctx_flags & AVFMTCTX_NOHEADER) != 0) {
    check(avformat_find_stream_info(opened, nullptr));
  }
  check_whole(streams(), std::ssize(file));
}

const AVPacket* Container::next_packet() {
  av_packet_unref(packet_.get());
  const int status = av_read_frame(format_.get(), packet_.get());
  if (status == AVERROR_EOF) return nullptr;
  check(status);
  return packet_.get();
}

void Container::free_io(AVIOContext** io) {
  av_freep(static_cast<void*>(&(*io)->buffer));
  avio_context_free(io);
}

int Container::read(void* user, std::uint8_t* to, int wanted) {
  Container& self = *static_cast<Container*>(user);
  const auto count = std::min<std::int64_t>(wanted, std::ssize(self.file_) - self.position_);
  if (count <= 0) return AVERROR_EOF;
  std::copy_n(self.file_.begin() + self.position_, count, to);
  self.position_ += count;
  return static_cast<int>(count);
}

std::int64_t Container::seek(void* user, std::int64_t offset, int whence) {
  Container& self = *static_cast<Container*>(user);
  if ((whence & AVSEEK_SIZE) != 0) return std::ssize(self.file_);
  if ((whence & ~AVSEEK_FORCE) != SEEK_SET || offset < 0) return AVERROR(EINVAL);
  return self.position_ = offset;
}

}  // namespace ipse::ffmpeg
