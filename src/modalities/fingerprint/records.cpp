#include "modalities/fingerprint/records.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/fail.hpp"
#include "media/sample_content.hpp"

namespace ipse::fingerprint {
namespace {

using namespace parameters;
using namespace std::string_view_literals;

constexpr std::string_view magic = "FMR\0"sv;
constexpr double working_density = 197;  // Pixels a centimetre.
constexpr std::size_t most_views = 40;
constexpr unsigned coordinate_bits = 14;
constexpr unsigned largest_coordinate = (1U << coordinate_bits) - 1;
constexpr unsigned ending = 1;
constexpr unsigned fork = 2;

/// Both standards count anticlockwise.
float angle_step(Standard standard) {
  return -2 * pi / (standard == Standard::iso ? 256 : 180);
}

class RecordReader {
 public:
  RecordReader(ByteView file, std::optional<double> dpi)
      : reader_(file, ErrorCode::bad_file, std::endian::big), dpi_(dpi) {}

  /// The stated length only tells the standards apart: their own examples have it wrong.
  std::vector<Print> read() {
    reader_.seek(magic.size());
    const std::string_view version = as_text(reader_.take(4));
    if (version == " 20\0"sv || version == "020\0"sv) {
      read_first_editions();
    } else if (version == "030\0"sv && is_iso_2011(reader_)) {
      read_iso_2011();
    } else if (version == "030\0"sv || version == "035\0"sv) {
      read_ansi_2009();
    } else {
      fail(ErrorCode::bad_file, "this edition of minutiae records is not read");
    }
    if (views_.empty()) fail(ErrorCode::bad_file, "the record holds no finger");
    return std::move(views_);
  }

 private:
  unsigned byte() { return reader_.read<std::uint8_t>(); }
  unsigned word() { return reader_.read<std::uint16_t>(); }

  /// ISO's length has four bytes. ANSI's has two, or two zeros and then four.
  void read_first_editions() {
    constexpr unsigned shortest = 24;
    standard_ = Standard::ansi;
    if (word() < shortest) {
      if (word() >= shortest) standard_ = Standard::iso;
      if (standard_ == Standard::ansi) word();
    }
    reader_.take(standard_ == Standard::ansi ? 6 : 2);  // The maker and the sensor.
    read_size();
    read_densities();
    unsigned views = byte();
    for (byte(); views > 0; --views) {
      reader_.take(3);  // Which finger, how it was taken, and how well.
      read_view();
    }
  }

  void read_ansi_2009() {
    standard_ = Standard::ansi;
    reader_.take(11);
    unsigned views = byte();
    for (byte(); views > 0; --views) {
      reader_.take(8);
      read_size();
      read_densities();
      read_view();
    }
  }

  /// It shares its version with ANSI's, but each of its views begins with its length.
  static bool is_iso_2011(ByteReader reader) {
    reader.take(4);
    unsigned views = reader.read<std::uint16_t>();
    if (views == 0 || reader.read<std::uint8_t>() > 1) return false;
    for (; views > 0; --views) {
      if (reader.remaining() < 4) return false;
      const std::size_t length = reader.read<std::uint32_t>();
      if (length < 32 || length - 4 > reader.remaining()) return false;
      reader.take(length - 4);
    }
    return true;
  }

  void read_iso_2011() {
    standard_ = Standard::iso;
    reader_.take(4);
    unsigned views = word();
    for (const bool certified = byte() == 1; views > 0; --views) {
      reader_.take(18);  // The length, the time and the sensor.
      reader_.take(5UZ * byte());
      if (certified) reader_.take(3UZ * byte());
      reader_.take(2);
      read_densities();
      byte();
      read_size();
      has_quality_ = byte() >> 4U == 6;
      read_view();
    }
  }

  void read_size() { size_ = cv::Size2d(cv::Size_<unsigned>{word(), word()}); }

  void read_densities() {
    for (double* scale : {&scale_.x, &scale_.y}) {
      const double stated = word() * working_dpi / working_density;
      const bool plausible = stated >= least_dpi && stated <= most_dpi;
      *scale = working_dpi / dpi_.value_or(plausible ? stated : working_dpi);
    }
  }

  Minutia read_minutia() {
    const unsigned x = word();
    const unsigned y = word();
    const Point direction = std::polar(1.0F, static_cast<float>(byte()) * angle_step(standard_));
    const unsigned quality = has_quality_ ? byte() : 0;  // 0, and above 100, mean unknown.
    return {.place{static_cast<float>((x & largest_coordinate) * scale_.x),
                   static_cast<float>((y & largest_coordinate) * scale_.y)},
            .direction = direction,
            .quality = quality >= 1 && quality <= 100 ? static_cast<float>(quality) / 100 : 0.5F,
            .is_ending = x >> coordinate_bits != fork};
  }

  void read_view() {
    if (views_.size() == most_views) {
      fail(ErrorCode::bad_file, "the record is over the limit of {} fingers", most_views);
    }
    Print& print = views_.emplace_back();
    print.source = Print::Source::record;
    print.picture = cv::Size2d(size_.width * scale_.x, size_.height * scale_.y);
    print.minutiae.resize(byte());
    std::ranges::generate(print.minutiae, [&] { return read_minutia(); });
    reader_.take(word());  // Ridge counts, cores and makers' own data.
    print.keep_best_minutiae();
    if (!print.minutiae.empty()) place_from_corner(print);
  }

  static void place_from_corner(Print& print) {
    constexpr int margin = 16;
    cv::Rect box;
    for (const Minutia& minutia : print.minutiae) {
      box |= cv::Rect(pixel(minutia.place), cv::Size(1, 1));
    }
    if (std::max(box.width, box.height) + margin > largest_side) {
      fail(ErrorCode::bad_file,
           "the minutiae lie too far apart for one finger; check the resolution");
    }
    print.origin = {std::max(box.x - margin, 0), std::max(box.y - margin, 0)};
    for (Minutia& minutia : print.minutiae) {
      minutia.place -= point(print.origin);
    }
  }

  ByteReader reader_;
  std::optional<double> dpi_;
  Standard standard_ = Standard::iso;
  cv::Size2d size_;
  cv::Point2d scale_;
  bool has_quality_ = true;
  std::vector<Print> views_;
};

}  // namespace

bool is_record(ByteView file) {
  return as_text(file).starts_with(magic);
}

std::vector<Print> read_record(ByteView file, std::optional<double> dpi) {
  if (file.size() > largest_record) fail(ErrorCode::bad_file, "a record is over the limit of 1 MB");
  return RecordReader(file, dpi).read();
}

SecretBytes write_record(const Print& print, Standard standard) {
  ByteWriter writer;
  const auto byte = [&](auto value) { writer.write(static_cast<std::uint8_t>(value)); };
  const auto word = [&](auto value) {
    writer.write(std::byteswap(static_cast<std::uint16_t>(value)));
  };
  const auto coordinate = [](int value) { return std::min<unsigned>(value, largest_coordinate); };
  const auto percent = [](float share) { return std::clamp(cvRound(100 * share), 1, 100); };

  writer.raw(bytes_of(magic));
  writer.raw(bytes_of(" 20\0"sv));
  if (standard == Standard::iso) word(0);
  word((standard == Standard::iso ? 30 : 32) + 6 * print.minutiae.size());
  if (standard == Standard::ansi) {
    word(0x0103);  // The registered number for an unknown maker.
    word(0);
  }
  word(0);
  word(coordinate(print.picture.width));
  word(coordinate(print.picture.height));
  word(working_density);
  word(working_density);
  word(0x0100);  // One view,
  word(0);       // of an unknown finger, pressed on a scanner.
  byte(percent(print.quality()));
  byte(print.minutiae.size());
  const int full_turn = cvRound(-2 * pi / angle_step(standard));
  for (const auto& [place, direction, quality, is_ending] : print.minutiae) {
    const cv::Point at = pixel(place) + print.origin;
    word(coordinate(at.x) | (is_ending ? ending : fork) << coordinate_bits);
    word(coordinate(at.y));
    byte((cvRound(std::arg(direction) / angle_step(standard)) + full_turn) % full_turn);
    byte(percent(quality));
  }
  word(0);
  return writer.bytes();
}

}  // namespace ipse::fingerprint
