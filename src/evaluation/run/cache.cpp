#include "evaluation/run/cache.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "core/digest.hpp"
#include "core/fail.hpp"
#include "core/files.hpp"

namespace ipse {
namespace {

constexpr std::size_t largest_piece = 256 * megabyte;

/// A piece's file, which is also its lock. The lock goes with the process, so a crash leaves none.
class PieceFile {
 public:
  explicit PieceFile(fs::path path)
      : path_(std::move(path)),
        descriptor_(open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600)) {
    if (descriptor_ < 0) fail_to_write();
  }
  PieceFile(const PieceFile&) = delete;
  PieceFile& operator=(const PieceFile&) = delete;
  ~PieceFile() { close(descriptor_); }

  /// On a file system with no locks, work may be done twice.
  [[nodiscard]] bool lock(WorkCache::IfBusy if_busy) const {
    const int how = if_busy == WorkCache::IfBusy::wait ? LOCK_EX : LOCK_EX | LOCK_NB;
    return flock(descriptor_, how) == 0 || errno != EWOULDBLOCK;
  }

  void write(ByteView bytes) const {
    if (ftruncate(descriptor_, 0) != 0) fail_to_write();
    while (!bytes.empty()) {
      const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
      if (count < 0 && errno != EINTR) fail_to_write();
      if (count > 0) bytes = bytes.subspan(static_cast<std::size_t>(count));
    }
  }

 private:
  [[noreturn]] void fail_to_write() const {
    const std::string cause = std::generic_category().message(errno);
    fail(ErrorCode::bad_file, "cannot write {}: {}", path_.string(), cause);
  }

  fs::path path_;
  int descriptor_;
};

}  // namespace

WorkCache::WorkCache(fs::path folder, const Options& options)
    : folder_(std::move(folder)),
      protector_(Protector::load_or_create_with(options)),
      fingerprint_(protector_.fingerprint()) {
  create_folder(folder_, Access::owner);
}

std::optional<WorkCache::Piece> WorkCache::obtain(std::string_view identity,
                                                  const std::function<Piece()>& make,
                                                  IfBusy if_busy) const {
  const std::string name = name_of(identity);
  if (auto piece = read(name)) return piece;
  create_folder(file_of(name).parent_path(), Access::owner);
  const PieceFile file(file_of(name));
  if (!file.lock(if_busy)) return std::nullopt;
  if (auto piece = read(name)) return piece;
  Piece piece = make();
  file.write(protector_.seal(piece, name));
  return piece;
}

std::optional<WorkCache::Piece> WorkCache::find(std::string_view identity) const {
  return read(name_of(identity));
}

std::string WorkCache::name_of(std::string_view identity) const {
  const std::string whole =
      std::format("evaluation {} {} {}", IPSE_VERSION, fingerprint_, identity);
  return to_hex(sha256(bytes_of(whole)));
}

fs::path WorkCache::file_of(const std::string& name) const {
  return folder_ / name.substr(0, 2) / name.substr(2);
}

std::optional<WorkCache::Piece> WorkCache::read(const std::string& name) const {
  std::error_code absent;
  if (fs::file_size(file_of(name), absent) == 0 || absent) return std::nullopt;
  try {
    return protector_.open(read_file(file_of(name), largest_piece), name);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace ipse
