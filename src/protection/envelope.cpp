#include "protection/envelope.hpp"

#include <openssl/rand.h>

#include <algorithm>

#include "protection/elgamal.hpp"

namespace ipse::envelope {
namespace {

constexpr std::uint16_t format_version = 1;
constexpr std::uint16_t hpke_p256_suite = 1;
constexpr std::uint16_t ecdsa_p256_suite = 1;
constexpr std::string_view wrapping_info = "ipse data key";
constexpr std::size_t data_key_size = 32;
constexpr std::size_t tag_size = 16;

[[noreturn]] void fail_tampered() {
  fail(ErrorCode::tampered, "it was changed, or belongs somewhere else");
}

/// AES-256-GCM. Each key seals one message, so the nonce is zero.
class DataCipher {
 public:
  DataCipher(ByteView key, bool encrypting) {
    if (key.size() != data_key_size) fail_tampered();
    constexpr std::array<std::uint8_t, 12> nonce{};
    expect_success(EVP_CipherInit_ex2(context_.get(), EVP_aes_256_gcm(), key.data(), nonce.data(),
                                      encrypting ? 1 : 0, nullptr),
                   "starting AES");
  }

  SecretBytes encrypt(ByteView message) {
    SecretBytes result = transform(message);
    expect_success(finish(), "encrypting");
    result.resize(message.size() + tag_size);
    expect_success(tag(EVP_CTRL_AEAD_GET_TAG, &result[message.size()]), "encrypting");
    return result;
  }

  SecretBytes decrypt(ByteView ciphertext) {
    if (ciphertext.size() < tag_size) fail_tampered();
    SecretBytes message = transform(ciphertext.first(ciphertext.size() - tag_size));
    Bytes given(std::from_range, ciphertext.last(tag_size));
    if (!succeeded(tag(EVP_CTRL_AEAD_SET_TAG, given.data())) || !succeeded(finish())) {
      fail_tampered();
    }
    return message;
  }

 private:
  SecretBytes transform(ByteView input) {
    SecretBytes output(input.size());
    int size = 0;
    expect_success(EVP_CipherUpdate(context_.get(), output.data(), &size, input.data(),
                                    static_cast<int>(input.size())),
                   "running AES");
    return output;
  }

  int finish() {
    std::array<std::uint8_t, tag_size> nothing{};
    int size = 0;
    return EVP_CipherFinal_ex(context_.get(), nothing.data(), &size);
  }

  int tag(int request, std::uint8_t* bytes) {
    return EVP_CIPHER_CTX_ctrl(context_.get(), request, tag_size, bytes);
  }

  Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> context_{EVP_CIPHER_CTX_new()};
};

SecretBytes signed_message(ByteView context, ByteView envelope) {
  ByteWriter message;
  message.field(context);
  message.raw(envelope);
  return message.bytes();
}

void write_key_name(ByteWriter& writer, std::uint16_t suite, const PrivateKey& key) {
  writer.write(suite);
  writer.field(key.id());
}

bool names_key(ByteReader& reader, std::uint16_t suite, const PrivateKey& key) {
  const bool same_suite = reader.read<std::uint16_t>() == suite;
  return std::ranges::equal(reader.field(), key.id()) && same_suite;
}

}  // namespace

Bytes seal(const Keys& keys, ByteView payload, ByteView context) {
  SecretBytes data_key(data_key_size);
  expect_success(RAND_priv_bytes(data_key.data(), data_key_size), "making a data key");
  const elgamal::Ciphertext wrapped =
      elgamal::encrypt(keys.encryption.public_key(), data_key, bytes_of(wrapping_info), context);

  ByteWriter writer;
  writer.raw(bytes_of(magic));
  writer.write(format_version);
  writer.write(std::uint16_t{1});
  write_key_name(writer, hpke_p256_suite, keys.encryption);
  writer.field(wrapped.ephemeral_key);
  writer.field(wrapped.body);
  writer.field(DataCipher(data_key, true).encrypt(payload));
  write_key_name(writer, ecdsa_p256_suite, keys.signing);
  writer.field(keys.signing.sign(signed_message(context, writer.bytes())));
  return {std::from_range, writer.bytes()};
}

SecretBytes open(const Keys& keys, ByteView sealed, ByteView context) {
  ByteReader reader(sealed, ErrorCode::tampered);
  if (as_text(reader.take(magic.size())) != magic) fail_tampered();
  if (reader.read<std::uint16_t>() != format_version) {
    fail(ErrorCode::tampered, "it was changed, or sealed by a later Ipse");
  }
  std::optional<elgamal::Ciphertext> wrapped;
  for (auto recipients = reader.read<std::uint16_t>(); recipients > 0; --recipients) {
    const bool ours = names_key(reader, hpke_p256_suite, keys.encryption);
    elgamal::Ciphertext theirs{.ephemeral_key{std::from_range, reader.field()},
                               .body{std::from_range, reader.field()}};
    if (ours) wrapped = std::move(theirs);
  }
  const ByteView ciphertext = reader.field();
  const bool our_signer = names_key(reader, ecdsa_p256_suite, keys.signing);
  const SecretBytes message = signed_message(context, sealed.first(reader.position()));
  if (!our_signer && !wrapped) fail(ErrorCode::keys, "it was sealed with other keys");
  if (!keys.signing.has_signed(message, reader.field()) || reader.remaining() > 0) fail_tampered();
  if (!wrapped) fail(ErrorCode::keys, "it was encrypted for another key");

  const auto data_key =
      elgamal::decrypt(keys.encryption, *wrapped, bytes_of(wrapping_info), context);
  if (!data_key) fail_tampered();
  return DataCipher(*data_key, false).decrypt(ciphertext);
}

}  // namespace ipse::envelope
