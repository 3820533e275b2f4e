#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "ipse/error.hpp"
#include "ipse/secret.hpp"

namespace ipse {

static_assert(std::endian::native == std::endian::little, "stored numbers are little-endian");

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;

template <class Contiguous>
ByteView bytes_of(const Contiguous& values) {
  return {reinterpret_cast<const std::uint8_t*>(values.data()),
          values.size() * sizeof(*values.data())};
}

inline std::string_view as_text(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::string to_hex(ByteView bytes);

/// Reads from bytes that cannot be trusted. Running off the end throws `on_overrun`.
class ByteReader {
 public:
  ByteReader(ByteView bytes, ErrorCode on_overrun, std::endian order = std::endian::little)
      : bytes_(bytes), on_overrun_(on_overrun), order_(order) {}

  ByteView take(std::size_t count);
  void seek(std::size_t position);

  template <class Number>
    requires std::is_arithmetic_v<Number>
  Number read() {
    Number value{};
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    if constexpr (std::is_integral_v<Number>) {
      if (order_ != std::endian::native) return std::byteswap(value);
    }
    return value;
  }

  /// What `ByteWriter::field` wrote.
  ByteView field() { return take(read<std::uint32_t>()); }
  std::string text() { return std::string(as_text(field())); }

  /// All that remains, as floats. Throws if one is not finite.
  Secret<float> floats();

  [[nodiscard]] std::size_t position() const { return position_; }
  [[nodiscard]] std::size_t remaining() const { return bytes_.size() - position_; }

 private:
  ByteView bytes_;
  std::size_t position_ = 0;
  ErrorCode on_overrun_;
  std::endian order_;
};

class ByteWriter {
 public:
  void raw(ByteView bytes);

  template <class Number>
    requires std::is_arithmetic_v<Number>
  void write(Number value) {
    raw(bytes_of(std::span(&value, 1)));
  }

  /// A 32-bit length, then the bytes.
  void field(ByteView bytes);
  void text(std::string_view text) { field(bytes_of(text)); }

  [[nodiscard]] const SecretBytes& bytes() const { return bytes_; }

 private:
  SecretBytes bytes_;
};

}  // namespace ipse
