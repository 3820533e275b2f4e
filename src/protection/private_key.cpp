#include "protection/private_key.hpp"

#include <openssl/core_names.h>
#include <openssl/pem.h>

#include <array>

namespace ipse {
namespace {

constexpr std::size_t point_size = 65;
constexpr std::size_t longest_signature = 72;

using DigestContext = Owned<EVP_MD_CTX, EVP_MD_CTX_free>;

bool is_p256(const EVP_PKEY* key) {
  std::array<char, 32> curve{};
  return succeeded(EVP_PKEY_get_group_name(key, curve.data(), curve.size(), nullptr)) &&
         std::string_view(curve.data()) == "prime256v1";
}

}  // namespace

PrivateKey::PrivateKey(Owned<EVP_PKEY, EVP_PKEY_free> key)
    : key_(std::move(key)), public_key_(point_size) {
  expect_success(EVP_PKEY_get_octet_string_param(key_.get(), OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY,
                                                 public_key_.data(), public_key_.size(), nullptr),
                 "reading a public key");
  id_ = sha256(public_key_);
}

PrivateKey PrivateKey::generate() {
  return PrivateKey(
      Owned<EVP_PKEY, EVP_PKEY_free>(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256")));
}

PrivateKey PrivateKey::from_pem(ByteView pem) {
  const Owned<BIO, BIO_free> source(BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())));
  const auto no_passphrase = [](char*, int, int, void*) { return -1; };
  Owned<EVP_PKEY, EVP_PKEY_free> key(
      PEM_read_bio_PrivateKey(source.get(), nullptr, no_passphrase, nullptr));
  ERR_clear_error();
  if (!key || !is_p256(key.get())) {
    fail(ErrorCode::keys, "not an unencrypted P-256 private key in PEM");
  }
  return PrivateKey(std::move(key));
}

SecretBytes PrivateKey::to_pem() const {
  const Owned<BIO, BIO_free> sink(BIO_new(BIO_s_secmem()));
  expect_success(
      PEM_write_bio_PrivateKey(sink.get(), handle(), nullptr, nullptr, 0, nullptr, nullptr),
      "writing a key");
  SecretBytes pem(BIO_ctrl_pending(sink.get()));
  std::size_t size = 0;
  expect_success(BIO_read_ex(sink.get(), pem.data(), pem.size(), &size), "writing a key");
  return pem;
}

Bytes PrivateKey::sign(ByteView message) const {
  const DigestContext context(EVP_MD_CTX_new());
  expect_success(EVP_DigestSignInit(context.get(), nullptr, EVP_sha256(), nullptr, handle()),
                 "signing");
  Bytes signature(longest_signature);
  std::size_t size = signature.size();
  expect_success(
      EVP_DigestSign(context.get(), signature.data(), &size, message.data(), message.size()),
      "signing");
  signature.resize(size);
  return signature;
}

bool PrivateKey::has_signed(ByteView message, ByteView signature) const {
  const DigestContext context(EVP_MD_CTX_new());
  expect_success(EVP_DigestVerifyInit(context.get(), nullptr, EVP_sha256(), nullptr, handle()),
                 "checking a signature");
  return succeeded(EVP_DigestVerify(context.get(), signature.data(), signature.size(),
                                    message.data(), message.size()));
}

}  // namespace ipse
