#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>

#include "core/bytes.hpp"

namespace ipse {

namespace fs = std::filesystem;

inline constexpr std::size_t megabyte = std::size_t{1} << 20;

/// Throws for an empty file, or one of more than `limit` bytes.
void check_file_size(std::size_t size, std::size_t limit);

/// Reads a file, a pipe, or standard input for "-". An empty one, or one of more than `limit`
/// bytes, is an error. The messages give the cause; the caller adds the name.
SecretBytes read_file(const fs::path& path, std::size_t limit);

/// The same with no limit, a piece at a time, until `visit` gives false.
void for_each_piece(const fs::path& path, const std::function<bool(ByteView)>& visit);

enum class Access : std::uint8_t { owner, everyone };

/// Creates the folder, and those above it, if need be. `access` applies to a new last one.
void create_folder(const fs::path& folder, Access access);

/// A file that appears whole or not at all. A device or a pipe is written to directly.
class AtomicFile {
 public:
  AtomicFile(fs::path path, Access access);
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void write(ByteView bytes);
  /// Puts the file in place, over any other.
  void commit();
  /// Puts the file in place unless another is there already.
  void commit_if_absent();

 private:
  [[noreturn]] void fail_with_errno() const;
  void sync_folder() const;

  fs::path path_;
  fs::path temporary_;
  int descriptor_ = -1;
};

void write_file(const fs::path& path, ByteView bytes, Access access);

}  // namespace ipse
