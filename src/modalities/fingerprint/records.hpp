#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "modalities/fingerprint/print.hpp"

/// Records of minutiae: ISO/IEC 19794-2 of 2005 and 2011, and ANSI INCITS 378 of 2004 and 2009.
namespace ipse::fingerprint {

inline constexpr std::size_t largest_record = 1'000'000;

enum class Standard : std::uint8_t { iso, ansi };

bool is_record(ByteView file);

/// A print for each view of a finger, and at least one. `dpi` overrules the record's own. Throws if
/// the record is damaged.
std::vector<Print> read_record(ByteView file, std::optional<double> dpi);

/// In the edition of 2005 or 2004, which nearly all software reads.
SecretBytes write_record(const Print& print, Standard standard);

}  // namespace ipse::fingerprint
