#include "media/image_header.hpp"

#include <array>
#include <charconv>
#include <cstdlib>
#include <functional>
#include <optional>

#include "core/fail.hpp"
#include "media/wsq/wsq.hpp"

namespace ipse {
namespace {

using namespace std::string_view_literals;

constexpr double centimetres_an_inch = 2.54;
constexpr double metres_an_inch = 0.0254;

double jfif_dpi(ByteReader& segment) {
  if (as_text(segment.take(7)).substr(0, 5) != "JFIF\0"sv) return 0;
  const auto unit = segment.read<std::uint8_t>();  // none, inches or centimetres
  const double density = segment.read<std::uint16_t>();
  if (unit == 0) return 0;
  return unit == 2 ? density * centimetres_an_inch : density;
}

ImageHeader jpeg_header(ByteView file) {
  ByteReader reader(file, ErrorCode::bad_file, std::endian::big);
  reader.seek(2);
  double dpi = 0;
  while (true) {
    if (reader.read<std::uint8_t>() != 0xFF) continue;
    std::uint8_t marker = 0xFF;
    while (marker == 0xFF) {
      marker = reader.read<std::uint8_t>();
    }
    const bool has_no_length = marker <= 0x01 || (marker >= 0xD0 && marker <= 0xD9);
    if (has_no_length) continue;
    const std::size_t end = reader.position();
    const auto length = reader.read<std::uint16_t>();
    const bool starts_frame = marker / 16 == 0xC && marker != 0xC4 && marker != 0xCC;
    if (starts_frame) {
      reader.take(1);
      const auto height = reader.read<std::uint16_t>();
      return {ImageFormat::jpeg, reader.read<std::uint16_t>(), height, dpi};
    }
    if (marker == 0xE0 && dpi == 0) dpi = jfif_dpi(reader);
    reader.seek(end + length);
  }
}

ImageHeader png_header(ByteView file) {
  ByteReader reader(file, ErrorCode::bad_file, std::endian::big);
  reader.seek(16);
  ImageHeader header{ImageFormat::png, reader.read<std::uint32_t>(), reader.read<std::uint32_t>()};
  for (std::size_t chunk = 8; chunk + 17 <= file.size();) {
    reader.seek(chunk);
    chunk += 12UZ + reader.read<std::uint32_t>();
    const std::string_view kind = as_text(reader.take(4));
    if (kind == "IDAT") break;
    if (kind != "pHYs") continue;
    const double density = reader.read<std::uint32_t>();
    const bool in_metres = reader.take(5).back() == 1;
    if (in_metres) header.dpi = density * metres_an_inch;
  }
  return header;
}

ImageHeader webp_header(ByteView file) {
  ByteReader reader(file, ErrorCode::bad_file);
  const auto bits = [&](std::size_t position, unsigned skip, unsigned count) -> long long {
    reader.seek(position);
    return (reader.read<std::uint32_t>() >> skip) & ((1U << count) - 1);
  };
  reader.seek(12);
  const std::string_view chunk = as_text(reader.take(4));
  if (chunk == "VP8X") return {ImageFormat::webp, bits(24, 0, 24) + 1, bits(26, 8, 24) + 1};
  if (chunk == "VP8L") return {ImageFormat::webp, bits(21, 0, 14) + 1, bits(21, 14, 14) + 1};
  return {ImageFormat::webp, bits(26, 0, 14), bits(26, 16, 14)};
}

ImageHeader bmp_header(ByteView file) {
  ByteReader reader(file, ErrorCode::bad_file);
  reader.seek(14);
  if (reader.read<std::uint32_t>() == 12) {
    return {ImageFormat::bmp, reader.read<std::uint16_t>(), reader.read<std::uint16_t>()};
  }
  // A negative height means that the top row comes first.
  ImageHeader header{ImageFormat::bmp, reader.read<std::int32_t>(),
                     std::llabs(reader.read<std::int32_t>())};
  if (file.size() >= 42) {
    reader.seek(38);
    header.dpi = reader.read<std::uint32_t>() * metres_an_inch;
  }
  return header;
}

ImageHeader pnm_header(ByteView file) {
  std::string_view text = as_text(file).substr(2);
  std::array<long long, 2> size{};
  for (long long& value : size) {
    while (!text.empty() && (text[0] < '0' || text[0] > '9')) {
      text.remove_prefix(text[0] == '#' ? std::min(text.find_first_of("\r\n"), text.size()) : 1);
    }
    const char* last = std::to_address(text.end());
    const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, value);
    if (error != std::errc{}) fail(ErrorCode::bad_file, "truncated or damaged");
    text = {end, last};
  }
  return {ImageFormat::pnm, size[0], size[1]};
}

/// A number in the first directory of a TIFF structure, which an EXIF block also is.
std::optional<std::uint32_t> tiff_tag(ByteView tiff, std::uint16_t wanted) {
  constexpr std::uint16_t short_type = 3;
  constexpr std::uint16_t rational_type = 5;
  const std::endian order =
      as_text(tiff).starts_with("MM") ? std::endian::big : std::endian::little;
  ByteReader reader(tiff, ErrorCode::bad_file, order);
  reader.seek(4);
  reader.seek(reader.read<std::uint32_t>());
  for (auto left = reader.read<std::uint16_t>(); left > 0; --left) {
    ByteReader entry(reader.take(12), ErrorCode::bad_file, order);
    if (entry.read<std::uint16_t>() != wanted) continue;
    const auto type = entry.read<std::uint16_t>();
    entry.seek(8);
    if (type == short_type) return entry.read<std::uint16_t>();
    const auto value = entry.read<std::uint32_t>();
    if (type != rational_type) return value;
    if (value + 8UZ > tiff.size()) break;
    reader.seek(value);
    const auto numerator = reader.read<std::uint32_t>();
    return numerator / std::max(reader.read<std::uint32_t>(), 1U);
  }
  return std::nullopt;
}

ImageHeader tiff_header(ByteView file) {
  const std::uint32_t unit = tiff_tag(file, 296).value_or(2);  // 1 none, 2 inches, 3 centimetres
  const double density = unit == 1 ? 0 : tiff_tag(file, 282).value_or(0);
  return {ImageFormat::tiff, tiff_tag(file, 256).value_or(0), tiff_tag(file, 257).value_or(0),
          unit == 3 ? density * centimetres_an_inch : density};
}

}  // namespace

ImageHeader read_image_header(ByteView file) {
  const auto has = std::bind_front(has_at, file);
  if (has(0, "\xFF\xD8\xFF")) return jpeg_header(file);
  if (has(0, "\x89PNG")) return png_header(file);
  if (has(0, "RIFF") && has(8, "WEBP")) return webp_header(file);
  if (has(0, "BM")) return bmp_header(file);
  if (has(0, "P2") || has(0, "P3") || has(0, "P5") || has(0, "P6")) return pnm_header(file);
  if (has(0, "II*\0"sv) || has(0, "MM\0*"sv)) return tiff_header(file);
  if (has(0, "\xFF\xA0")) return wsq::read_header(file);
  fail(ErrorCode::bad_file, "not a JPEG, HEIC, PNG, WebP, TIFF, BMP, PGM or WSQ picture");
}

bool is_heic(ByteView file) {
  return has_at(file, 4, "ftyphei") || has_at(file, 4, "ftypmif");
}

int exif_orientation(ByteView exif) {
  constexpr std::string_view prefix = "Exif\0\0"sv;
  if (as_text(exif).starts_with(prefix)) exif = exif.subspan(prefix.size());
  try {
    const std::uint32_t orientation = tiff_tag(exif, 274).value_or(1);
    return orientation >= 1 && orientation <= 8 ? static_cast<int>(orientation) : 1;
  } catch (const Error&) {
    return 1;
  }
}

}  // namespace ipse
