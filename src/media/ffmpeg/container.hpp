#pragma once

extern "C" {
#include <libavformat/avformat.h>
}

#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <string>

namespace ipse::ffmpeg {

template <auto Free>
struct Freeing {
  void operator()(auto* pointer) const { Free(&pointer); }
};

template <class T, auto Free>
using Owned = std::unique_ptr<T, Freeing<Free>>;

template <class T>
T* made(T* pointer) {
  if (pointer == nullptr) throw std::bad_alloc();
  return pointer;
}

[[noreturn]] void refuse(const std::string& cause);

/// Throws if FFmpeg's `status` is an error.
int check(int status);

/// A file in memory, opened. The bytes must outlive this.
class Container {
 public:
  explicit Container(std::span<const std::uint8_t> file);
  Container(const Container&) = delete;
  Container& operator=(const Container&) = delete;
  ~Container() = default;

  [[nodiscard]] AVFormatContext& format() const { return *format_; }
  [[nodiscard]] std::span<AVStream*> streams() const {
    return {format_->streams, format_->nb_streams};
  }

  /// Lasts until the next call. Null at the end.
  const AVPacket* next_packet();

 private:
  static void free_io(AVIOContext** io);
  static int read(void* user, std::uint8_t* to, int wanted);
  static std::int64_t seek(void* user, std::int64_t offset, int whence);

  std::span<const std::uint8_t> file_;
  std::int64_t position_ = 0;
  Owned<AVIOContext, free_io> io_;
  Owned<AVFormatContext, avformat_close_input> format_;
  Owned<AVPacket, av_packet_free> packet_{made(av_packet_alloc())};
};

}  // namespace ipse::ffmpeg
