#include "support/finger_files.hpp"

#include <cmath>
#include <initializer_list>
#include <vector>

namespace ipse::test {
namespace {

using namespace std::string_view_literals;

struct BigEndian {
  void number(int size, long long value) {
    while (size-- > 0) {
      bytes.push_back(
          static_cast<std::uint8_t>(static_cast<unsigned long long>(value) >> (8U * size)));
    }
  }
  void numbers(int size, std::initializer_list<long long> values) {
    for (const long long value : values) {
      number(size, value);
    }
  }
  void zeros(int count) { bytes.resize(bytes.size() + count); }
  void text(std::string_view text) { bytes.append_range(bytes_of(text)); }
  void segment(int marker, const BigEndian& body) {
    numbers(2, {marker, std::ssize(body.bytes) + 2});
    bytes.append_range(body.bytes);
  }

  Bytes bytes;
};

/// Scaled so that a constant keeps its level through each step.
BigEndian wavelet(bool haar) {
  const std::vector<double> taps =
      haar ? std::vector{0.5, -1.0} : std::vector{0.75, 0.25, -0.125, 1.0, -0.5};
  BigEndian table;
  table.numbers(1, {haar ? 2 : 5, haar ? 2 : 3});
  for (const double tap : taps) {
    table.numbers(1, {tap < 0 ? 1 : 0, 3});
    table.number(4, std::lround(1000 * std::abs(tap)));
  }
  return table;
}

BigEndian view_of(Edition edition, int view, int minutiae) {
  BigEndian out;
  if (edition == Edition::iso_2011) {
    out.number(4, 39 + 6 * minutiae);
    out.zeros(14);
    out.number(1, 1);  // One record of quality.
    out.zeros(7);
    out.numbers(2, {197, 197});
    out.zeros(1);
    out.numbers(2, {400, 500});
    out.number(1, 0x60);
  } else if (edition == Edition::ansi_2009) {
    out.zeros(8);
    out.numbers(2, {400, 500, 197, 197});
  } else {
    out.zeros(3);
  }
  out.number(1, minutiae);
  const bool iso = edition == Edition::iso_2005 || edition == Edition::iso_2011;
  for (int i = 0; i < minutiae; ++i) {
    out.numbers(2, {0x4000 + 20 + 10 * i, 30 + 100 * view + i * i});
    out.numbers(1, {iso ? 64 : 45, 80});
  }
  out.zeros(2);
  return out;
}

}  // namespace

Bytes flat_wsq(cv::Size size, int level, bool haar) {
  BigEndian file;
  file.number(2, 0xFFA0);
  BigEndian comment;
  comment.text("NIST_COM 2\nPPI 1000\n");
  file.segment(0xFFA8, comment);
  file.segment(0xFFA4, wavelet(haar));

  BigEndian bins;
  bins.numbers(3, {0x010005, 1, 1});  // Centred bins of width 1, in the first subband only.
  bins.zeros(63 * 6);
  file.segment(0xFFA5, bins);

  BigEndian frame;
  frame.numbers(2, {0x00FF, size.height, size.width});
  frame.numbers(3, {100, 1, 0});
  file.segment(0xFFA2, frame);

  BigEndian table;  // The one code, of eight zeros, stands for `level`.
  table.number(1, 0);
  table.number(8, 1);
  table.zeros(8);
  table.number(1, 180 + level);
  file.segment(0xFFA6, table);

  BigEndian block;
  block.zeros(1);
  file.segment(0xFFA3, block);
  file.zeros(((size.width + 31) / 32) * ((size.height + 31) / 32));
  file.number(2, 0xFFA1);
  return file.bytes;
}

Bytes minutiae_record(Edition edition, int views, int minutiae) {
  BigEndian body;
  for (int view = 0; view < views; ++view) {
    body.bytes.append_range(view_of(edition, view, minutiae).bytes);
  }
  const auto size = std::ssize(body.bytes);
  BigEndian file;
  if (edition == Edition::iso_2011) {
    file.text(
        "FMR\0"
        "030\0"sv);
    file.number(4, size + 15);
    file.number(2, views);
  } else if (edition == Edition::ansi_2009) {
    file.text(
        "FMR\0"
        "030\0"sv);
    file.number(4, size + 21);
    file.number(7, 0x0103'0000'00'00B5);
    file.number(1, views);
  } else {
    file.text("FMR\0 20\0"sv);
    const bool iso = edition == Edition::iso_2005;
    file.number(iso ? 4 : 2, size + (iso ? 24 : 26));
    file.zeros(iso ? 2 : 6);
    file.numbers(2, {400, 500, 197, 197});
    file.number(1, views);
  }
  file.zeros(1);
  file.bytes.append_range(body.bytes);
  return file.bytes;
}

}  // namespace ipse::test
