#include "media/clip.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <fstream>

#include "core/fail.hpp"
#include "core/module.hpp"
#include "media/image.hpp"
#include "media/sample_content.hpp"

namespace ipse {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view matroska_magic = "\x1A\x45\xDF\xA3";

/// FFmpeg reads a cut WebM or Matroska file as far as it goes. A recorder that streams leaves the
/// outer elements' lengths open, but each frame states its own (RFC 8794, section 6).
bool ends_within_an_element(ByteView file) {
  constexpr std::string_view segment_id = "\x18\x53\x80\x67";
  const auto width_of_first = [&] { return std::countl_zero(file[0]) + 1UZ; };
  while (!file.empty() && file[0] != 0) {
    const bool is_segment = as_text(file).starts_with(segment_id);
    if (file.size() <= width_of_first()) return true;
    file = file.subspan(width_of_first());
    const std::size_t width = width_of_first();
    if (width > std::min(file.size(), 8UZ)) return true;
    std::uint64_t length = file[0] & (0xFFU >> width);
    for (const std::uint8_t byte : file.subspan(1, width - 1)) {
      length = length << 8U | byte;
    }
    file = file.subspan(width);
    const bool is_open = length + 1 == std::uint64_t{1} << 7 * width;
    if (is_open) continue;
    if (length > file.size()) return true;
    if (is_segment) break;
    file = file.subspan(length);
  }
  return false;
}

}  // namespace

bool is_clip(ByteView file) {
  const auto has = std::bind_front(has_at, file);
  if (has(4, "ftyp")) return !is_heic(file) && !has(8, "avif");
  return has(4, "moov") || has(4, "wide") || has(4, "mdat") || has(0, matroska_magic) ||
         has(8, "AVI ") || has(0, "FLV\x01") || has(0, "\0\0\x01\xBA"sv);
}

bool is_clip_file(const fs::path& file) {
  std::array<char, 12> start{};
  std::ifstream(file, std::ios::binary).read(start.data(), start.size());
  return is_clip(bytes_of(start));
}

ByteView clip_bytes(const Sample& sample) {
  const auto* file = std::get_if<SecretBytes>(&sample.content().value);
  return file != nullptr && is_clip(*file) ? ByteView(*file) : ByteView{};
}

void decode_clip(ByteView file, const ClipSink& sink) {
  if (has_at(file, 0, matroska_magic) && ends_within_an_element(file)) {
    fail(ErrorCode::bad_file, "the file is truncated or damaged: it is shorter than it says");
  }
  module_function<decltype(ipse_decode_clip)>("video", "ipse_decode_clip")(file, sink);
}

void for_each_frame(ByteView file, int longest_side,
                    const std::function<void(const cv::Mat& frame, double seconds)>& visit) {
  keep_opencv_on_one_thread();
  bool any = false;
  const auto take = [&](const ClipPicture& picture) {
    const auto [bgr, width, height, stride] = picture.pixels;
    visit(turned_upright(cv::Mat(height, width, CV_8UC3, bgr, stride), picture.orientation),
          picture.seconds);
    any = true;
  };
  decode_clip(file, {.picture = take,
                     .longest_side = longest_side,
                     .least_interval = 0.025,
                     .most_seconds = longest_video_seconds});
  if (!any) fail(ErrorCode::bad_file, "the clip has no pictures");
}

cv::Mat still_of(const Sample& sample, int long_side) {
  const Sample whole = loaded(sample);
  const ByteView clip = clip_bytes(whole);
  if (clip.empty()) return Picture(whole).decode(long_side);
  cv::Mat first;
  for_each_frame(clip, long_side, [&](const cv::Mat& frame, double /*seconds*/) {
    if (first.empty()) first = frame.clone();
  });
  return first;
}

}  // namespace ipse
