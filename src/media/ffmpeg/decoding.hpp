#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "ipse/export.hpp"

/// The module `video`, which is FFmpeg. Its functions read nothing but `file`, and throw `Error`.
namespace ipse {

/// Rows of BGR that belong to someone else.
struct Pixels {
  std::uint8_t* bgr = nullptr;
  int width = 0;
  int height = 0;
  int stride = 0;
};

struct ClipPicture {
  double seconds = 0;  ///< On the clip's clock.
  Pixels pixels;
  int orientation = 1;  ///< As EXIF numbers it.
};

struct ClipSound {
  double seconds = 0;
  std::span<const float> interleaved;
  int rate = 0;
  int channels = 0;
};

/// A stream with no function is not decoded.
struct ClipSink {
  std::function<void(const ClipPicture&)> picture{};
  std::function<void(const ClipSound&)> sound{};
  int longest_side = 0;       ///< Larger pictures are scaled down.
  double least_interval = 0;  ///< A picture that comes sooner than this after the last is dropped.
  double most_seconds = 0;
};

/// Of a HEIC file's main picture, as it is stored.
struct HeicShape {
  int width = 0;
  int height = 0;
  int orientation = 1;  ///< As EXIF numbers it.
};

extern "C" {

IPSE_API void ipse_decode_clip(std::span<const std::uint8_t> file, const ClipSink& sink);

/// Decodes nothing.
IPSE_API void ipse_heic_shape(std::span<const std::uint8_t> file, HeicShape& shape);

/// Fills `canvas`, whose sides are the picture's over `reduction`, rounded up.
IPSE_API void ipse_decode_heic(std::span<const std::uint8_t> file, int reduction,
                               const Pixels& canvas);
}

}  // namespace ipse
