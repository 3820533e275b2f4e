extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <algorithm>
#include <cmath>
#include <vector>

#include "media/ffmpeg/decoder.hpp"
#include "media/ffmpeg/decoding.hpp"
#include "media/ffmpeg/pixels.hpp"

namespace ipse {
namespace {

using namespace ffmpeg;

constexpr int longest_tile_side = 16'384;
constexpr int block_padding = 128;  // A coded picture may be this much larger than is shown.

struct Tile {
  const AVStream* stream;
  // From the corner of what is shown.
  std::int64_t x;
  std::int64_t y;

  [[nodiscard]] int width() const { return stream->codecpar->width; }
  [[nodiscard]] int height() const { return stream->codecpar->height; }
  [[nodiscard]] std::int64_t coded_pixels() const {
    return std::int64_t{width() + block_padding} * (height() + block_padding);
  }
};

/// The file's main picture. Thumbnails, depth, gain maps and a second eye's view lie beside it.
struct Mosaic {
  HeicShape shape;
  std::vector<Tile> tiles;

  /// Shows only the clean aperture, and notes how it is to be turned.
  void transform(const AVPacketSideData* side_data, int count) {
    shape.orientation = orientation_in(side_data, count);
    const AVPacketSideData* crop =
        av_packet_side_data_get(side_data, count, AV_PKT_DATA_FRAME_CROPPING);
    if (crop == nullptr || crop->size < 16) return;
    const auto margin = [&](int k) -> std::int64_t { return AV_RL32(crop->data + 4 * k); };
    const auto [top, bottom, left, right] = std::array{margin(0), margin(1), margin(2), margin(3)};
    shape.width = static_cast<int>(std::max<std::int64_t>(shape.width - left - right, 0));
    shape.height = static_cast<int>(std::max<std::int64_t>(shape.height - top - bottom, 0));
    for (Tile& tile : tiles) {
      tile.x -= left;
      tile.y -= top;
    }
  }
};

Mosaic grid_of(const AVStreamGroup& group) {
  const AVStreamGroupTileGrid& grid = *group.params.tile_grid;
  Mosaic mosaic{{grid.width, grid.height}, {}};
  for (const auto& place : std::span(grid.offsets, grid.nb_tiles)) {
    if (place.idx >= group.nb_streams) check(AVERROR_INVALIDDATA);
    mosaic.tiles.push_back({group.streams[place.idx],
                            std::int64_t{place.horizontal} - grid.horizontal_offset,
                            std::int64_t{place.vertical} - grid.vertical_offset});
  }
  mosaic.transform(grid.coded_side_data, grid.nb_coded_side_data);
  return mosaic;
}

Mosaic main_picture(const Container& file) {
  const AVFormatContext& format = file.format();
  for (const AVStreamGroup* group : std::span(format.stream_groups, format.nb_stream_groups)) {
    const bool is_grid = group->type == AV_STREAM_GROUP_PARAMS_TILE_GRID;
    if (is_grid && (group->disposition & AV_DISPOSITION_DEFAULT) != 0) return grid_of(*group);
  }
  for (const AVStream* stream : file.streams()) {
    const AVCodecParameters& coded = *stream->codecpar;
    if (coded.codec_type != AVMEDIA_TYPE_VIDEO) continue;
    if ((stream->disposition & AV_DISPOSITION_DEFAULT) == 0) continue;
    Mosaic mosaic{{coded.width, coded.height}, {{stream, 0, 0}}};
    mosaic.transform(coded.coded_side_data, coded.nb_coded_side_data);
    return mosaic;
  }
  refuse("the file is damaged, or its main picture is of a kind that cannot be read");
}

/// The limit on what is shown would not otherwise bound the work.
void check_tiles(const Mosaic& mosaic) {
  constexpr std::int64_t spare_pixels = 4'000'000;
  std::int64_t pixels = 0;
  for (const Tile& tile : mosaic.tiles) {
    const auto [short_side, long_side] = std::minmax({tile.width(), tile.height()});
    if (short_side <= 0 || long_side > longest_tile_side) check(AVERROR_INVALIDDATA);
    pixels += tile.coded_pixels();
  }
  if (pixels / 4 > std::int64_t{mosaic.shape.width} * mosaic.shape.height + spare_pixels) {
    refuse("its tiles are far larger than the picture");
  }
}

class Painter {
 public:
  Painter(const Pixels& canvas, int reduction) : canvas_(canvas), reduction_(reduction) {}

  void paint(AVFrame& frame, const Tile& tile) {
    if (frame.width < tile.width() || frame.height < tile.height()) check(AVERROR_INVALIDDATA);
    frame.width = tile.width();
    frame.height = tile.height();
    // What the file says of its colours overrules what the codec does.
    const AVCodecParameters& stated = *tile.stream->codecpar;
    if (stated.color_range != AVCOL_RANGE_UNSPECIFIED) frame.color_range = stated.color_range;
    if (stated.color_space != AVCOL_SPC_UNSPECIFIED) frame.colorspace = stated.color_space;

    const auto [left, right] = std::pair(reduced(tile.x), reduced(tile.x + tile.width()));
    const auto [top, bottom] = std::pair(reduced(tile.y), reduced(tile.y + tile.height()));
    const std::int64_t first = std::max<std::int64_t>(left, 0);
    const std::int64_t count = std::min<std::int64_t>(right, canvas_.width) - first;
    if (count <= 0 || top == bottom) return;
    const Pixels part =
        scaler_(frame, static_cast<int>(right - left), static_cast<int>(bottom - top));
    for (auto y = std::max<std::int64_t>(top, 0); y < bottom && y < canvas_.height; ++y) {
      std::copy_n(part.bgr + (y - top) * part.stride + 3 * (first - left), 3 * count,
                  canvas_.bgr + y * canvas_.stride + 3 * first);
    }
  }

 private:
  [[nodiscard]] std::int64_t reduced(std::int64_t place) const {
    return std::llround(std::ceil(static_cast<double>(place) / reduction_));
  }

  Pixels canvas_;
  int reduction_;
  Scaler scaler_{SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT};
};

}  // namespace

void ipse_heic_shape(std::span<const std::uint8_t> file, HeicShape& shape) {
  shape = main_picture(Container(file)).shape;
}

// Each tile is shrunk as it comes, so that a large photo is never held whole.
void ipse_decode_heic(std::span<const std::uint8_t> file, int reduction, const Pixels& canvas) {
  Container container(file);
  Mosaic mosaic = main_picture(container);
  check_tiles(mosaic);
  std::vector<Tile>& unpainted = mosaic.tiles;
  Painter painter(canvas, reduction);
  while (!unpainted.empty()) {
    const AVPacket* packet = container.next_packet();
    if (packet == nullptr) check(AVERROR_EOF);
    const AVStream* stream = container.streams()[packet->stream_index];
    const auto found = std::ranges::find(unpainted, stream, &Tile::stream);
    if (found == unpainted.end()) continue;
    Decoder decoder(*stream, found->coded_pixels(), AV_EF_EXPLODE, [&](AVFrame& frame) {
      // A grid may use one tile in several places.
      for (const Tile& tile : unpainted) {
        if (tile.stream == stream) painter.paint(frame, tile);
      }
      std::erase_if(unpainted, [&](const Tile& tile) { return tile.stream == stream; });
    });
    decoder.feed(packet);
    decoder.feed(nullptr);
  }
}

}  // namespace ipse
