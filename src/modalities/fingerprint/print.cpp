#include "modalities/fingerprint/print.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/fail.hpp"

namespace ipse::fingerprint {
namespace {

using namespace parameters;

/// A quantity kept in a few bits, as one of equal steps up from `low`.
struct Field {
  float low;
  float step;
  unsigned bits;
  bool wraps = false;

  [[nodiscard]] unsigned pack(float value) const {
    const auto steps = static_cast<int>(std::lround((value - low) / step));
    const unsigned most = (1U << bits) - 1;
    return wraps ? static_cast<unsigned>(steps) & most
                 : std::min<unsigned>(std::max(steps, 0), most);
  }
  [[nodiscard]] float unpack(unsigned packed) const {
    return low + step * static_cast<float>(packed & ((1U << bits) - 1));
  }
};

constexpr Field coordinate{0, 0.25F, 16};
constexpr Field direction{0, 2 * pi / 256, 8, true};
constexpr Field minutia_quality{0, 1.0F / 127, 7};
constexpr Field normal{pi / 128, pi / 64, 6};
constexpr Field period{6, 0.5F, 4};
constexpr Field phase{0, 2 * pi / 16, 4, true};
constexpr Field cell_quality{0, 1.0F / 3, 2};

[[noreturn]] void fail_damaged() {
  fail(ErrorCode::invalid_argument, "a fingerprint template is damaged");
}

}  // namespace

SecretBytes Print::to_bytes() const {
  ByteWriter writer;
  writer.write(std::to_underlying(source));
  for (const int number : {picture.width, picture.height, origin.x, origin.y, grid.width,
                           grid.height, static_cast<int>(minutiae.size())}) {
    writer.write(cv::saturate_cast<std::uint16_t>(number));
  }
  for (const Minutia& minutia : minutiae) {
    writer.write<std::uint16_t>(coordinate.pack(minutia.place.real()));
    writer.write<std::uint16_t>(coordinate.pack(minutia.place.imag()));
    writer.write<std::uint8_t>(direction.pack(std::arg(minutia.direction)));
    writer.write<std::uint8_t>(minutia_quality.pack(minutia.quality) |
                               (minutia.is_ending ? 0x80U : 0));
  }
  for (const RidgeCell& cell : cells) {
    writer.write<std::uint16_t>(normal.pack(cell.normal) | period.pack(cell.period) << 6U |
                                phase.pack(cell.phase) << 10U |
                                cell_quality.pack(cell.quality) << 14U);
  }
  return writer.bytes();
}

Print Print::from_bytes(ByteView bytes) {
  ByteReader reader(bytes, ErrorCode::invalid_argument);
  const auto number = [&] { return reader.read<std::uint16_t>(); };
  Print print;
  const auto source = reader.read<std::uint8_t>();
  print.source = static_cast<Source>(source);
  print.picture = cv::Size{number(), number()};
  print.origin = cv::Point{number(), number()};
  print.grid = cv::Size{number(), number()};
  const std::size_t count = number();
  const bool valid =
      source <= std::to_underlying(Source::record) && count <= most_minutiae &&
      std::max(print.grid.width, print.grid.height) <= largest_side / cell_side + 1 &&
      print.grid.empty() == (print.source == Source::record) &&
      reader.remaining() == 6 * count + 2UZ * print.grid.area();
  if (!valid) fail_damaged();

  print.minutiae.resize(count);
  for (Minutia& minutia : print.minutiae) {
    minutia.place = Point{coordinate.unpack(number()), coordinate.unpack(number())};
    minutia.direction = std::polar(1.0F, direction.unpack(reader.read<std::uint8_t>()));
    if (std::max(minutia.place.real(), minutia.place.imag()) > largest_side + 1) fail_damaged();
    const auto last = reader.read<std::uint8_t>();
    minutia.quality = minutia_quality.unpack(last);
    minutia.is_ending = last >= 0x80;
  }
  print.cells.resize(print.grid.area());
  for (RidgeCell& cell : print.cells) {
    const unsigned packed = number();
    cell = {normal.unpack(packed), period.unpack(packed >> 6U), phase.unpack(packed >> 10U),
            cell_quality.unpack(packed >> 14U)};
  }
  return print;
}

void Print::keep_best_minutiae() {
  std::ranges::stable_sort(minutiae, std::greater{}, &Minutia::quality);
  minutiae.resize(std::min(minutiae.size(), most_minutiae));
}

float Print::quality() const {
  if (source != Source::record) return std::min(clear_area() / ample_area, 1.0F);
  return record_quality * std::min(static_cast<float>(minutiae.size()) / ample_minutiae, 1.0F);
}

float Print::mean_period() const {
  float sum = 0;
  float weight = 0;
  for (const RidgeCell& cell : cells) {
    sum += cell.quality * cell.period;
    weight += cell.quality;
  }
  return weight > 0 ? sum / weight : usual_period;
}

float Print::clear_area() const {
  constexpr auto side = static_cast<float>(cell_side * 25.4 / working_dpi);
  float area = 0;
  for (const RidgeCell& cell : cells) {
    area += cell.quality * side * side;
  }
  return area;
}

}  // namespace ipse::fingerprint
