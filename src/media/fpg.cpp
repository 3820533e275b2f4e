#include "media/fpg.hpp"

#include "core/fail.hpp"

namespace ipse {
namespace {

struct FpgHeader {
  std::size_t size = 0;
  unsigned bits = 0;
  std::size_t values_a_point = 0;
  std::size_t points = 0;
  double points_a_second = 100;  // MCYT's tablet, for the first version, which does not say.
};

/// The places are those of the reader that comes with the set.
FpgHeader read_fpg_header(ByteReader& reader) {
  FpgHeader header;
  reader.seek(4);
  header.size = reader.read<std::uint16_t>();
  const unsigned format = reader.read<std::uint16_t>();
  if (format != 4) fail(ErrorCode::bad_file, "FPG of format {}, where signatures have 4", format);
  reader.seek(16);
  header.bits = reader.read<std::uint16_t>();
  reader.seek(26);
  header.values_a_point = reader.read<std::uint32_t>();
  header.points = reader.read<std::uint32_t>();
  if (header.size == 48 || header.size == 60) {
    reader.seek(36);
    header.points_a_second = reader.read<std::uint32_t>();
  }
  if (header.size < reader.position() || header.values_a_point < 3 || header.points_a_second == 0) {
    fail(ErrorCode::bad_file, "a damaged FPG header");
  }
  return header;
}

double read_fpg_value(ByteReader& reader, unsigned bits) {
  switch (bits) {
    case 8:
      return reader.read<std::uint8_t>();
    case 16:
      return reader.read<std::int16_t>();
    case 32:
      return reader.read<float>();
    case 64:
      return reader.read<double>();
    default:
      fail(ErrorCode::bad_file, "FPG with values of {} bits, not 8, 16, 32 or 64", bits);
  }
}

}  // namespace

bool is_fpg(ByteView file) {
  // A table's title may begin so too, but has no zero byte.
  return as_text(file).starts_with("FPG ") && as_text(file).substr(0, 8).contains('\0');
}

PenTrace read_fpg(ByteView file) {
  ByteReader reader(file, ErrorCode::bad_file);
  const FpgHeader header = read_fpg_header(reader);
  if (header.points > most_pen_points) {
    fail(ErrorCode::bad_file, "{} points is over the limit of {}", header.points, most_pen_points);
  }
  reader.seek(header.size);
  PenTrace trace;
  for (std::size_t i = 0; i < header.points; ++i) {
    const double x = read_fpg_value(reader, header.bits);
    const double y = read_fpg_value(reader, header.bits);
    const double pressure = read_fpg_value(reader, header.bits);
    reader.take((header.values_a_point - 3) * (header.bits / 8));  // Azimuth and elevation.
    const double time = 1000 * static_cast<double>(i) / header.points_a_second;
    trace.push_back({.x = x, .y = y, .time = time, .pressure = pressure});
  }
  return trace;
}

}  // namespace ipse
