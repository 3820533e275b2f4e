#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/bytes.hpp"

namespace ipse::wsq {

/// A canonical code, as in JPEG.
struct HuffmanTable {
  std::array<std::uint8_t, 16> codes_of_length{};
  Bytes symbols;

  static HuffmanTable read(ByteReader& reader);
};

/// Appends a block's quantised coefficients to `values`, and stops at the marker that ends it.
/// Throws if `values` would grow past `most`.
void read_block(ByteReader& reader, const HuffmanTable& table, std::size_t most,
                std::vector<std::int32_t>& values);

}  // namespace ipse::wsq
