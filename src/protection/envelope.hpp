#pragma once

#include "protection/keys.hpp"

/// Bytes under a fresh data key, which is wrapped for a list of recipients; all of it signed
/// together with a context that is not stored. docs/formats.md has the layout.
namespace ipse::envelope {

inline constexpr std::string_view magic = "IPSE-SEALED\n";

Bytes seal(const Keys& keys, ByteView payload, ByteView context);

/// The signature is checked before anything is decrypted.
SecretBytes open(const Keys& keys, ByteView sealed, ByteView context);

}  // namespace ipse::envelope
