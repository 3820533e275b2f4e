#pragma once

#include <array>
#include <cstdint>

#include "core/bytes.hpp"

namespace ipse {

using Digest = std::array<std::uint8_t, 32>;

Digest sha256(ByteView bytes);

}  // namespace ipse
