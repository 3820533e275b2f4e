#include <openssl/crypto.h>

#include "core/parallel.hpp"
#include "protection/elgamal.hpp"
#include "support/support.hpp"

namespace ipse::test {
namespace {

Bytes from_hex(const std::string& hex) {
  Bytes bytes(hex.size() / 2);
  OPENSSL_hexstr2buf_ex(bytes.data(), bytes.size(), nullptr, hex.c_str(), '\0');
  return bytes;
}

/// A P-256 scalar, wrapped as SEC 1 asks.
PrivateKey key_of(const std::string& scalar) {
  const Bytes der = from_hex("30310201010420" + scalar + "a00a06082a8648ce3d030107");
  Bytes base64(der.size() / 3 * 4 + 1);
  EVP_EncodeBlock(base64.data(), der.data(), static_cast<int>(der.size()));
  base64.pop_back();
  const std::string label = "EC PRIVATE KEY-----\n";
  return PrivateKey::from_pem(
      bytes_of(std::format("-----BEGIN {0}{1}\n-----END {0}", label, as_text(base64))));
}

TEST(ElGamal, OpensTheVectorOfRfc9180AppendixA3) {
  const PrivateKey key = key_of("f3ce7fdae57e1a310d87f1ebbde6f328be0a99cdbcadf4d6589cf29de4b8ffd2");
  const elgamal::Ciphertext ciphertext{
      from_hex("04a92719c6195d5085104f469a8b9814d5838ff72b60501e2c4466e5e67b325ac98536d7b61a1af4b78"
               "e5b7f951c0900be863c403ce65c9bfcb9382657222d18c4"),
      from_hex("5ad590bb8baa577f8619db35a36311226a896e7342a6d836d8b7bcd2f20b6c7f9076ac232e3ab2523f3"
               "9513434")};
  const auto open = [&](std::string_view associated) {
    const auto message = elgamal::decrypt(
        key, ciphertext, bytes_of(std::string_view("Ode on a Grecian Urn")), bytes_of(associated));
    return message ? std::string(as_text(*message)) : "nothing";
  };
  EXPECT_EQ(open("Count-0"), "Beauty is truth, truth beauty");
  EXPECT_EQ(open("Count-1"), "nothing");
}

class Protection : public testing::Test {
 protected:
  ScratchFolder scratch_;
  fs::path folder_ = scratch_.path() / "keys";
  Protector protector_ = Protector::load_or_create(folder_);
  std::vector<Template> templates_ = {
      {.trait = "face", .encoder = "one", .bytes = SecretBytes(40, 'A'), .quality = 0.5F},
      {.trait = "voice", .encoder = "two", .bytes = {1}, .origin = Template::Origin::refreshed}};
  Bytes sealed_ = protector_.seal(templates_, "alice");
};

TEST_F(Protection, OpensWhatItSealedAndShowsNoneOfIt) {
  EXPECT_EQ(Protector::load(folder_).open(sealed_, "alice"), templates_);
  EXPECT_TRUE(Protector::is_sealed(sealed_));
  EXPECT_FALSE(as_text(sealed_).contains("AAAAAAAA") || as_text(sealed_).contains("voice"));
  EXPECT_NE(protector_.seal(templates_, "alice"), sealed_);
}

TEST_F(Protection, AnyChangedMissingOrExtraByteIsCaught) {
  const auto opening = [&](const Bytes& bytes) {
    return [&] { std::ignore = protector_.open(bytes, "alice"); };
  };
  for (std::size_t i = 0; i < sealed_.size(); ++i) {
    Bytes changed = sealed_;
    changed[i] ^= 1U << (i % 8);
    ASSERT_THAT(opening(changed), fails(ErrorCode::tampered)) << i;
    changed.resize(i);
    ASSERT_THAT(opening(changed), fails(ErrorCode::tampered)) << i;
  }
  sealed_.push_back(0);
  EXPECT_THAT(opening(sealed_), fails(ErrorCode::tampered));
}

TEST_F(Protection, AnotherContextOrOtherKeysDoNotOpenIt) {
  EXPECT_THAT([&] { std::ignore = protector_.open(sealed_, "bob"); }, fails(ErrorCode::tampered));
  const Protector other = Protector::load_or_create(scratch_.path() / "other");
  EXPECT_THAT([&] { std::ignore = other.open(sealed_, "alice"); }, fails(ErrorCode::keys));
}

TEST_F(Protection, TheEncryptionKeyAloneCannotMakeARecord) {
  const fs::path thief = scratch_.path() / "thief";
  write_text(thief / "encryption.pem", read_text(folder_ / "encryption.pem"));
  const Bytes forged = Protector::load_or_create(thief).seal(templates_, "alice");
  EXPECT_THAT([&] { std::ignore = protector_.open(forged, "alice"); }, fails(ErrorCode::tampered));
}

TEST_F(Protection, KeysAreTheOwnersAloneOrAreRefused) {
  const fs::path key = folder_ / "signing.pem";
  EXPECT_EQ(fs::status(folder_).permissions(), fs::perms::owner_all);
  EXPECT_EQ(fs::status(key).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  fs::permissions(key, fs::perms::others_read, fs::perm_options::add);
  EXPECT_THAT([&] { Protector::load(folder_); }, fails(ErrorCode::keys, "chmod 600"));
  write_text(key, "not a key");
  EXPECT_THAT([&] { Protector::load_or_create(folder_); }, fails(ErrorCode::keys, key.string()));
}

TEST_F(Protection, RacingCallersGetTheSameKeys) {
  std::vector<std::string> fingerprints(8);
  parallel_for(8, 8, [&](std::size_t i) {
    fingerprints[i] = Protector::load_or_create(scratch_.path() / "raced").fingerprint();
  });
  EXPECT_THAT(fingerprints,
              testing::Each(Protector::load(scratch_.path() / "raced").fingerprint()));
}

}  // namespace
}  // namespace ipse::test
