#include "core/digest.hpp"

#include <openssl/evp.h>

#include "core/fail.hpp"

namespace ipse {

Digest sha256(ByteView bytes) {
  Digest digest{};
  if (EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, EVP_sha256(), nullptr) != 1) {
    fail(ErrorCode::internal, "OpenSSL could not compute SHA-256");
  }
  return digest;
}

}  // namespace ipse
