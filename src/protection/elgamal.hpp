#pragma once

#include <optional>

#include "protection/private_key.hpp"

/// Hashed ElGamal as RFC 9180 (HPKE) defines it: base mode, DHKEM(P-256), HKDF-SHA256, AES-128-GCM.
/// It says nothing of who encrypted.
namespace ipse::elgamal {

struct Ciphertext {
  Bytes ephemeral_key;
  Bytes body;
};

/// `info` names the purpose, and `associated` what the message belongs to.
Ciphertext encrypt(ByteView public_key, ByteView message, ByteView info, ByteView associated);

/// Absent if anything differs from what `encrypt` had or made.
std::optional<SecretBytes> decrypt(const PrivateKey& key, const Ciphertext& ciphertext,
                                   ByteView info, ByteView associated);

}  // namespace ipse::elgamal
