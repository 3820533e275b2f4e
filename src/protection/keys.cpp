#include "protection/keys.hpp"

#include "core/files.hpp"

namespace ipse {
namespace {

constexpr const char* encryption_file = "encryption.pem";
constexpr const char* signing_file = "signing.pem";

PrivateKey load(const fs::path& file) try {
  const SecretBytes pem = read_file(file, megabyte);
  if ((fs::status(file).permissions() & (fs::perms::group_all | fs::perms::others_all)) !=
      fs::perms::none) {
    fail(ErrorCode::keys, "others can read or change it; run chmod 600 on it");
  }
  return PrivateKey::from_pem(pem);
} catch (const Error& error) {
  fail(ErrorCode::keys, "the key {}: {}", file.string(), error.what());
}

}  // namespace

Keys::Keys(const fs::path& folder)
    : encryption(load(folder / encryption_file)), signing(load(folder / signing_file)) {}

void Keys::create_missing(const fs::path& folder) {
  create_folder(folder, Access::owner);
  for (const char* name : {encryption_file, signing_file}) {
    std::error_code ignored;
    if (fs::exists(folder / name, ignored)) continue;
    AtomicFile file(folder / name, Access::owner);
    file.write(PrivateKey::generate().to_pem());
    file.commit_if_absent();
  }
}

}  // namespace ipse
