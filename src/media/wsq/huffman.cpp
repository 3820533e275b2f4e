#include "media/wsq/huffman.hpp"

#include <optional>

#include "core/fail.hpp"

namespace ipse::wsq {
namespace {

/// The bits up to the next marker. A byte of ones is followed by a stuffed zero.
class Bits {
 public:
  explicit Bits(ByteReader& reader) {
    for (ByteReader ahead = reader; true; reader = ahead) {
      const auto byte = ahead.read<std::uint8_t>();
      if (byte == 0xFF && ahead.read<std::uint8_t>() != 0) break;
      bytes_.push_back(byte);
    }
  }

  [[nodiscard]] std::size_t remaining() const { return 8 * bytes_.size() - taken_; }

  int take(int count) {
    if (std::cmp_less(remaining(), count)) fail(ErrorCode::bad_file, "a WSQ block is cut short");
    unsigned value = 0;
    for (; count > 0; --count, ++taken_) {
      value = value << 1U | (bytes_[taken_ / 8] >> (7 - taken_ % 8) & 1U);
    }
    return static_cast<int>(value);
  }

 private:
  SecretBytes bytes_;
  std::size_t taken_ = 0;
};

/// Absent where only the last byte's padding was left.
std::optional<int> read_symbol(Bits& bits, const HuffmanTable& table) {
  int rank = 0;  // Among the codes of the present length.
  int shorter = 0;
  for (const int count : table.codes_of_length) {
    if (bits.remaining() == 0) return std::nullopt;
    rank = 2 * rank + bits.take(1);
    if (rank < count) return table.symbols[shorter + rank];
    rank -= count;
    shorter += count;
  }
  fail(ErrorCode::bad_file, "a WSQ block holds a code that is not in its table");
}

struct Run {
  int value = 0;
  int length = 1;
};

Run read_run(int symbol, Bits& bits) {
  switch (symbol) {
    case 101:
      return {.value = bits.take(8)};
    case 102:
      return {.value = -bits.take(8)};
    case 103:
      return {.value = bits.take(16)};
    case 104:
      return {.value = -bits.take(16)};
    case 105:
      return {.length = bits.take(8)};
    case 106:
      return {.length = bits.take(16)};
    default:
      return symbol <= 100 ? Run{.length = symbol} : Run{.value = symbol - 180};
  }
}

}  // namespace

HuffmanTable HuffmanTable::read(ByteReader& reader) {
  HuffmanTable table;
  std::size_t total = 0;
  for (std::uint8_t& count : table.codes_of_length) {
    count = reader.read<std::uint8_t>();
    total += count;
  }
  table.symbols.assign_range(reader.take(total));
  return table;
}

void read_block(ByteReader& reader, const HuffmanTable& table, std::size_t most,
                std::vector<std::int32_t>& values) {
  Bits bits(reader);
  while (const std::optional<int> symbol = read_symbol(bits, table)) {
    const auto [value, length] = read_run(*symbol, bits);
    if (values.size() + length > most) {
      fail(ErrorCode::bad_file, "the WSQ picture holds more than its size allows");
    }
    values.insert(values.end(), length, value);
  }
}

}  // namespace ipse::wsq
