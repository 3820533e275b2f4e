#include "media/ffmpeg/pixels.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace ipse::ffmpeg {

Pixels Scaler::operator()(const AVFrame& frame, int width, int height) {
  // Its vector code writes past the end of a row.
  const int stride = FFALIGN(3 * width, 64) + 64;
  bgr_.resize(static_cast<std::size_t>(stride) * (height + 1));
  context_.reset(sws_getCachedContext(
      context_.release(), frame.width, frame.height, static_cast<AVPixelFormat>(frame.format),
      width, height, AV_PIX_FMT_BGR24, SWS_AREA | accuracy_, nullptr, nullptr, nullptr));
  if (!context_) refuse("its pixels are of a kind that cannot be read");
  const int* colours = sws_getCoefficients(frame.colorspace);
  sws_setColorspaceDetails(context_.get(), colours, frame.color_range == AVCOL_RANGE_JPEG ? 1 : 0,
                           colours, 1, 0, 1 << 16, 1 << 16);
  const std::array<std::uint8_t*, 4> planes{bgr_.data()};
  const std::array<int, 4> strides{stride};
  check(sws_scale(context_.get(), frame.data, frame.linesize, 0, frame.height, planes.data(),
                  strides.data()));
  return {bgr_.data(), width, height, stride};
}

int orientation_in(const AVPacketSideData* side_data, int count) {
  const AVPacketSideData* side =
      av_packet_side_data_get(side_data, count, AV_PKT_DATA_DISPLAYMATRIX);
  std::array<std::int32_t, 9> matrix{};
  if (side == nullptr || side->size < sizeof matrix) return 1;
  std::copy_n(side->data, sizeof matrix, reinterpret_cast<std::uint8_t*>(matrix.data()));
  const bool mirrored = std::int64_t{matrix[0]} * matrix[4] < std::int64_t{matrix[1]} * matrix[3];
  // The second row says where the y axis goes, which mirroring left to right does not change.
  const double clockwise = std::atan2(-static_cast<double>(matrix[3]), matrix[4]);
  const auto quarter_turns = (std::lround(clockwise / M_PI_2) + 4) % 4;
  return (mirrored ? std::array{2, 7, 4, 5} : std::array{1, 6, 3, 8})[quarter_turns];
}

}  // namespace ipse::ffmpeg
