#pragma once

#include <cstdint>

#include "core/bytes.hpp"
#include "modalities/iris/eye.hpp"

namespace ipse::iris {

/// A word for each column of the sheet. Its four 16-bit parts are the signs of two Gabor wavelets,
/// real and imaginary, with a bit for each row.
struct Code {
  Secret<std::uint64_t> bits;
  Secret<std::uint64_t>
      mask;  ///< Clear where the iris is hidden, or a sign is too near to flipping.

  [[nodiscard]] SecretBytes to_bytes() const;
  static Code from_bytes(ByteView bytes);
};

/// The texture alone: 0 where it is hidden, of even contrast, and with no speck able to outweigh
/// its surroundings.
Plane texture_of(const Sheet& sheet);

Code make_code(const Sheet& sheet);

}  // namespace ipse::iris
