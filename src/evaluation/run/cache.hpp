#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ipse/protector.hpp"

namespace ipse {

/// Finished pieces of work, a sealed file each, which many threads and processes may share. A piece
/// is known by an identity that covers all that went into it, so none is ever stale. One that does
/// not open, as after a crash, counts as absent.
class WorkCache {
 public:
  using Piece = std::vector<Template>;

  enum class IfBusy : std::uint8_t { wait, give_up };

  /// Makes the folder, and the keys, if there are none.
  WorkCache(std::filesystem::path folder, const Options& options);

  /// The piece, made and kept if it is not there. Absent only if someone else is making it.
  std::optional<Piece> obtain(std::string_view identity, const std::function<Piece()>& make,
                              IfBusy if_busy) const;

  [[nodiscard]] std::optional<Piece> find(std::string_view identity) const;

 private:
  [[nodiscard]] std::string name_of(std::string_view identity) const;
  [[nodiscard]] std::filesystem::path file_of(const std::string& name) const;
  [[nodiscard]] std::optional<Piece> read(const std::string& name) const;

  std::filesystem::path folder_;
  Protector protector_;
  std::string fingerprint_;
};

}  // namespace ipse
