#include "media/wsq/wsq.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "media/wsq/huffman.hpp"
#include "media/wsq/wavelets.hpp"

namespace ipse::wsq {
namespace {

enum class Marker : std::uint16_t {
  end_of_image = 0xFFA1,
  frame = 0xFFA2,
  block = 0xFFA3,
  transform = 0xFFA4,
  quantisation = 0xFFA5,
  huffman = 0xFFA6,
  restart_interval = 0xFFA7,
  comment = 0xFFA8,
};

constexpr int longest_filter = 32;

[[noreturn]] void fail_damaged(std::string_view part) {
  fail(ErrorCode::bad_file, "the WSQ picture's {} is missing or damaged", part);
}

/// A negative power of ten, then digits.
template <class Digits>
float read_decimal(ByteReader& reader) {
  const double scale = std::pow(10.0, reader.read<std::uint8_t>());
  return static_cast<float>(reader.read<Digits>() / scale);
}

struct Bin {
  float width = 0;  ///< 0 where the subband is not coded.
  float zero_width = 0;
};

class Decoder {
 public:
  explicit Decoder(ByteView file) : reader_(file, ErrorCode::bad_file, std::endian::big) {
    reader_.seek(2);
    block_ = next_block();
    if (width_ == 0 || height_ == 0) fail_damaged("size");
    if (header().width * header().height > most_pixels) {
      fail(ErrorCode::bad_file, "{}x{} pixels is over WSQ's limit of {} megapixels", width_,
           height_, most_pixels / 1'000'000);
    }
    sized_ = true;
  }

  [[nodiscard]] ImageHeader header() const { return {ImageFormat::wsq, width_, height_, dpi_}; }

  SecretBytes decode() {
    std::vector<std::int32_t> values;
    const auto pixels = static_cast<std::size_t>(width_) * height_;
    for (; block_; block_ = next_block()) {
      const auto table = tables_.find(*block_);
      if (table == tables_.end()) fail_damaged("Huffman table");
      read_block(reader_, table->second, pixels, values);
    }
    if (low_pass_.half.empty()) fail_damaged("wavelet");
    RowMatrix picture = dequantised(values);
    reconstruct(picture, low_pass_, high_pass_);

    SecretBytes grey(pixels);
    std::ranges::transform(std::span(picture.data(), pixels), grey.begin(), [&](float value) {
      const float level = value * scale_ + mean_ + 0.5F;
      return static_cast<std::uint8_t>(level > 0 ? std::min(level, 255.0F) : 0);
    });
    return grey;
  }

 private:
  /// Reads the tables before the next block, and gives the number of that block's Huffman table.
  std::optional<int> next_block() {
    while (true) {
      const auto marker = static_cast<Marker>(reader_.read<std::uint16_t>());
      if (marker == Marker::end_of_image) return std::nullopt;
      const std::size_t length = std::max<std::size_t>(reader_.read<std::uint16_t>(), 2) - 2;
      ByteReader segment(reader_.take(length), ErrorCode::bad_file, std::endian::big);
      switch (marker) {
        case Marker::block:
          return segment.read<std::uint8_t>();
        case Marker::frame:
          read_frame(segment);
          break;
        case Marker::transform:
          read_filters(segment);
          break;
        case Marker::quantisation:
          read_bins(segment);
          break;
        case Marker::huffman:
          read_tables(segment);
          break;
        case Marker::comment:
          read_comment(as_text(segment.take(length)));
          break;
        case Marker::restart_interval:
          if (segment.read<std::uint16_t>() == 0) break;
          fail(ErrorCode::bad_file, "WSQ with restart intervals is not read");
        default:
          fail_damaged("structure");
      }
    }
  }

  void read_frame(ByteReader& segment) {
    if (sized_) fail_damaged("size");
    segment.take(2);  // The scanner's black and white.
    height_ = segment.read<std::uint16_t>();
    width_ = segment.read<std::uint16_t>();
    mean_ = read_decimal<std::uint16_t>(segment);
    scale_ = read_decimal<std::uint16_t>(segment);
  }

  void read_filters(ByteReader& segment) {
    low_pass_ = {segment.read<std::uint8_t>(), {}};
    high_pass_ = {segment.read<std::uint8_t>(), {}};
    for (Filter* filter : {&low_pass_, &high_pass_}) {
      const int length = filter->length;
      if (length == 0 || length > longest_filter || length % 2 != low_pass_.length % 2) {
        fail_damaged("wavelet");
      }
      while (2 * std::ssize(filter->half) < length) {
        const float sign = segment.read<std::uint8_t>() == 0 ? 1 : -1;
        filter->half.push_back(sign * read_decimal<std::uint32_t>(segment));
      }
    }
  }

  void read_bins(ByteReader& segment) {
    bin_centre_ = read_decimal<std::uint16_t>(segment);
    bins_.resize(64);
    for (Bin& bin : bins_) {
      bin = {read_decimal<std::uint16_t>(segment), read_decimal<std::uint16_t>(segment)};
    }
  }

  void read_tables(ByteReader& segment) {
    while (segment.remaining() > 0) {
      const int number = segment.read<std::uint8_t>();
      tables_[number] = HuffmanTable::read(segment);
    }
  }

  /// NIST's tools state the resolution in a comment, as -1 if they do not know it.
  void read_comment(std::string_view text) {
    constexpr std::string_view key = "\nPPI ";
    const std::size_t at = text.find(key);
    if (!text.starts_with("NIST_COM") || at == std::string_view::npos) return;
    text.remove_prefix(at + key.size());
    dpi_ = std::max(parse_number(trim(text.substr(0, text.find('\n')))).value_or(0), 0.0);
  }

  [[nodiscard]] RowMatrix dequantised(std::span<const std::int32_t> values) const {
    if (bins_.empty()) fail_damaged("quantisation table");
    RowMatrix coefficients = RowMatrix::Zero(height_, width_);
    const std::vector<Subband> bands = subbands(width_, height_);
    for (const auto& [band, bin] : std::views::zip(bands, bins_)) {
      if (bin.width == 0) continue;
      if (std::ssize(values) < band.width * band.height) fail_damaged("last part");
      const float offset = bin.zero_width / 2 - bin.width * bin_centre_;
      for (int y = 0; y < band.height; ++y, values = values.subspan(band.width)) {
        for (int x = 0; x < band.width; ++x) {
          const auto value = static_cast<float>(values[x]);
          if (value == 0) continue;
          coefficients(band.y + y, band.x + x) = bin.width * value + (value > 0 ? offset : -offset);
        }
      }
    }
    return coefficients;
  }

  ByteReader reader_;
  std::optional<int> block_;
  bool sized_ = false;
  int width_ = 0;
  int height_ = 0;
  double dpi_ = 0;
  float mean_ = 0;
  float scale_ = 0;
  Filter low_pass_;
  Filter high_pass_;
  float bin_centre_ = 0;
  std::vector<Bin> bins_;
  std::map<int, HuffmanTable> tables_;
};

}  // namespace

ImageHeader read_header(ByteView file) {
  return Decoder(file).header();
}

SecretBytes decode(ByteView file) {
  return Decoder(file).decode();
}

}  // namespace ipse::wsq
