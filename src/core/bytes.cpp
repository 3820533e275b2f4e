#include "core/bytes.hpp"

#include <cmath>

#include "core/fail.hpp"

namespace ipse {

std::string to_hex(ByteView bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string hex;
  for (const std::uint8_t byte : bytes) {
    hex += digits[byte / 16];
    hex += digits[byte % 16];
  }
  return hex;
}

ByteView ByteReader::take(std::size_t count) {
  if (count > remaining()) fail(on_overrun_, "truncated or damaged");
  const ByteView taken = bytes_.subspan(position_, count);
  position_ += count;
  return taken;
}

void ByteReader::seek(std::size_t position) {
  position_ = 0;
  take(position);
}

Secret<float> ByteReader::floats() {
  Secret<float> values;
  values.reserve(remaining() / sizeof(float));
  while (remaining() > 0) {
    values.push_back(read<float>());
    if (!std::isfinite(values.back())) fail(on_overrun_, "holds a number that is not finite");
  }
  return values;
}

void ByteWriter::raw(ByteView bytes) {
  bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
}

void ByteWriter::field(ByteView bytes) {
  write(static_cast<std::uint32_t>(bytes.size()));
  raw(bytes);
}

}  // namespace ipse
