#pragma once

#include "core/bytes.hpp"
#include "media/image_header.hpp"

/// Wavelet Scalar Quantization, the FBI's format for fingerprints (IAFIS-IC-0110).
namespace ipse::wsq {

inline constexpr long long most_pixels = 16'000'000;  // A whole palm at 500 dpi has 11 million.

/// Reads no further than the first block of coefficients.
ImageHeader read_header(ByteView file);

/// Grey pixels, row by row. Throws if the file is damaged, truncated or too large.
SecretBytes decode(ByteView file);

}  // namespace ipse::wsq
