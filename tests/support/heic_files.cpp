#include "support/heic_files.hpp"

#include <format>
#include <ranges>

#include "core/scratch_folder.hpp"
#include "media/image.hpp"
#include "support/clips.hpp"
#include "support/support.hpp"

// The boxes are those of ISO/IEC 23008-12.
namespace ipse::test {
namespace {

template <int Size>
std::string big(auto... numbers) {
  std::string bytes;
  for (const std::uint64_t number : {static_cast<std::uint64_t>(numbers)...}) {
    for (int shift = 8 * (Size - 1); shift >= 0; shift -= 8) {
      bytes += static_cast<char>(number >> shift);
    }
  }
  return bytes;
}

std::string box(const char* kind, const std::string& content) {
  return big<4>(8 + content.size()) + kind + content;
}

std::string full_box(const char* kind, const std::string& content, int version = 0) {
  return box(kind, big<1>(version, 0, 0, 0) + content);
}

/// What the first box of that kind holds.
ByteView content_of(const std::string& file, const char* kind) {
  ByteReader reader(bytes_of(file), ErrorCode::internal, std::endian::big);
  reader.seek(file.find(kind) - 4);
  return reader.take(reader.read<std::uint32_t>() - 4).subspan(4);
}

}  // namespace

HeicMaker::HeicMaker(const cv::Mat& stored, HeicStyle style)
    : style_(std::move(style)), size_(stored.size()) {
  const int side = style_.tile_side;
  tile_ = side > 0 ? cv::Size(side, side) : (size_ + cv::Size(32, 32)) / 32 * 32;
  const cv::Size count(cv::divUp(size_.width, tile_.width), cv::divUp(size_.height, tile_.height));
  cv::Mat padded;
  cv::copyMakeBorder(to_bgr(stored), padded, 0, count.height * tile_.height - size_.height, 0,
                     count.width * tile_.width - size_.width, cv::BORDER_REPLICATE);
  std::string frames(3UZ * tile_.area(), '\x20');
  for (int k = 0; k < count.area(); ++k) {
    const cv::Point corner(k % count.width * tile_.width, k / count.width * tile_.height);
    const cv::Mat tile = padded(cv::Rect(corner, tile_)).clone();
    frames += as_text({tile.data, 3 * tile.total()});
  }

  const ScratchFolder folder;
  const std::string clip = read_text(
      ffmpeg(std::format(
                 "-f rawvideo -pix_fmt bgr24 -s {}x{} {} -vf scale=out_range={}:flags=accurate_rnd "
                 "-pix_fmt {} -c:v libx265 -preset ultrafast "
                 "-x265-params keyint=1:qp=12:log-level=none:pools=none",
                 tile_.width, tile_.height, input(write_text(folder.path() / "tiles", frames)),
                 style_.full_range ? "pc" : "tv", style_.pixel_format),
             folder.path() / "tiles.mp4"));
  configuration_ = as_text(content_of(clip, "hvcC"));
  ByteReader units(content_of(clip, "mdat"), ErrorCode::internal, std::endian::big);
  while (units.remaining() > 0) {
    const std::string unit = units.text();
    const bool is_slice = unit[0] >> 1 < 32;
    if (is_slice) items_.push_back(big<4>(unit.size()) + unit);
  }
  if (side == 0) return;
  items_.push_back(big<1>(0, 0, count.height - 1, count.width - 1) +
                   big<2>(size_.width, size_.height));
}

std::string HeicMaker::properties(int orientation) const {
  // Quarter turns anticlockwise, and then a mirroring left to right.
  constexpr std::array turns{0, 0, 2, 2, 3, 3, 1, 1};
  const bool mirrored = std::ranges::contains(std::array{2, 4, 5, 7}, orientation);
  const cv::Size offset = size_ - tile_;  // Of the clean aperture's middle, in half pixels.
  const std::string all =
      box("hvcC", configuration_) + full_box("ispe", big<4>(tile_.width, tile_.height)) +
      box("colr", "nclx" + big<2>(1, 13, 6) + big<1>(style_.full_range ? 128 : 0)) +
      full_box("ispe", big<4>(size_.width, size_.height)) +
      box("clap", big<4>(size_.width, 1, size_.height, 1, offset.width, 2, offset.height, 2)) +
      box("irot", big<1>(turns.at(orientation - 1))) + box("imir", big<1>(1));

  std::string uses = big<4>(items_.size());
  for (std::size_t id = 1; id <= items_.size(); ++id) {
    std::string places = big<1>(1, 2, 3);
    if (id == items_.size()) {
      places = style_.tile_side > 0 ? big<1>(4, 6) : places + big<1>(5, 6);
      if (mirrored) places += big<1>(7);
    }
    uses += big<2>(id) + big<1>(places.size()) + places;
  }
  return box("iprp", box("ipco", all) + full_box("ipma", uses));
}

std::string HeicMaker::meta(int orientation, std::size_t data_start) const {
  const std::size_t main = items_.size();
  const bool is_grid = style_.tile_side > 0;
  std::string kinds = big<2>(main);
  std::string places = big<1>(0x44, 0) + big<2>(main);
  std::string tiles = big<2>(main, main - 2);
  for (std::size_t id = 1; id <= main; data_start += items_[id++ - 1].size()) {
    const char* kind = is_grid && id == main ? "grid" : "hvc1";
    kinds += full_box("infe", big<2>(id, 0) + kind + '\0', 2);
    places += big<2>(id, 0, 1) + big<4>(data_start, items_[id - 1].size());
    if (id > 1 && id < main) tiles += big<2>(id);
  }
  const std::string references =
      box("thmb", big<2>(1, 1, main)) + (is_grid ? box("dimg", tiles) : "");
  return full_box("meta", full_box("hdlr", big<4>(0) + "pict" + std::string(13, '\0')) +
                              full_box("pitm", big<2>(main)) + full_box("iinf", kinds) +
                              full_box("iref", references) + properties(orientation) +
                              full_box("iloc", places));
}

Bytes HeicMaker::file(int orientation) const {
  const std::string brands = box("ftyp", "heic" + big<4>(0) + "mif1heic");
  const std::size_t data_start = brands.size() + meta(orientation, 0).size() + 8;
  const std::string data(std::from_range, items_ | std::views::join);
  return {std::from_range, bytes_of(brands + meta(orientation, data_start) + box("mdat", data))};
}

}  // namespace ipse::test
