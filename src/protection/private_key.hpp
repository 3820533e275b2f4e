#pragma once

#include "core/bytes.hpp"
#include "core/digest.hpp"
#include "protection/openssl.hpp"

namespace ipse {

/// A key pair on NIST P-256. OpenSSL wipes it when it is freed.
class PrivateKey {
 public:
  static PrivateKey generate();
  /// Throws unless it is an unencrypted P-256 private key.
  static PrivateKey from_pem(ByteView pem);

  [[nodiscard]] SecretBytes to_pem() const;
  /// An uncompressed point.
  [[nodiscard]] const Bytes& public_key() const { return public_key_; }
  /// SHA-256 of the public key.
  [[nodiscard]] const Digest& id() const { return id_; }
  [[nodiscard]] EVP_PKEY* handle() const { return key_.get(); }

  /// ECDSA over SHA-256.
  [[nodiscard]] Bytes sign(ByteView message) const;
  [[nodiscard]] bool has_signed(ByteView message, ByteView signature) const;

 private:
  explicit PrivateKey(Owned<EVP_PKEY, EVP_PKEY_free> key);

  Owned<EVP_PKEY, EVP_PKEY_free> key_;
  Bytes public_key_;
  Digest id_{};
};

}  // namespace ipse
