#pragma once

#include <filesystem>

#include "protection/private_key.hpp"

namespace ipse {

/// The keys in a key folder: encryption.pem and signing.pem.
class Keys {
 public:
  /// Throws if one is missing, or if anyone but its owner may read or change it.
  explicit Keys(const std::filesystem::path& folder);

  /// Makes those that are missing. Of racing callers, one's key stays and the others' are dropped.
  static void create_missing(const std::filesystem::path& folder);

  const PrivateKey encryption;
  const PrivateKey signing;
};

}  // namespace ipse
