#pragma once

extern "C" {
#include <libswscale/swscale.h>
}

#include <vector>

#include "media/ffmpeg/container.hpp"
#include "media/ffmpeg/decoding.hpp"

namespace ipse::ffmpeg {

/// Turns frames into BGR of a given size.
class Scaler {
 public:
  /// `accuracy` is FFmpeg's `SWS_` flags.
  explicit Scaler(int accuracy) : accuracy_(accuracy) {}

  /// The result lasts until the next call.
  Pixels operator()(const AVFrame& frame, int width, int height);

 private:
  int accuracy_;
  std::vector<std::uint8_t> bgr_;
  Owned<SwsContext, sws_free_context> context_;
};

/// EXIF's number for how the display matrix among `side_data` turns and mirrors a picture.
int orientation_in(const AVPacketSideData* side_data, int count);

}  // namespace ipse::ffmpeg
