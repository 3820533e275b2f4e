#include "core/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>

#include "core/fail.hpp"

namespace ipse {
namespace {

std::string errno_message() {
  return std::generic_category().message(errno);
}

void check_within(std::size_t size, std::size_t limit) {
  if (size > limit) fail(ErrorCode::bad_file, "larger than the limit of {} MB", limit / megabyte);
}

using InputFile = std::unique_ptr<std::FILE, void (*)(std::FILE*)>;

InputFile open_input(const fs::path& path) {
  if (path == "-") return {stdin, [](std::FILE*) {}};
  InputFile file(std::fopen(path.c_str(), "rbe"), [](std::FILE* one) { (void)std::fclose(one); });
  if (!file) fail(ErrorCode::bad_file, "{}", errno_message());
  return file;
}

/// 0 at the end.
std::size_t read_some(int descriptor, std::span<SecretBytes::value_type> into) {
  while (true) {
    const ssize_t count = read(descriptor, into.data(), into.size());
    if (count >= 0) return static_cast<std::size_t>(count);
    if (errno != EINTR) fail(ErrorCode::bad_file, "{}", errno_message());
  }
}

SecretBytes read_to_end(int descriptor, std::size_t limit) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) fail(ErrorCode::bad_file, "{}", errno_message());
  if (S_ISDIR(status.st_mode)) fail(ErrorCode::bad_file, "a folder, not a file");
  const auto size = static_cast<std::size_t>(status.st_size);
  check_within(size, limit);

  // A byte to spare shows the end without growing. Pipes report no size and grow as they go.
  SecretBytes bytes(size > 0 ? size + 1 : 65536);
  std::size_t filled = 0;
  while (true) {
    if (filled == bytes.size()) bytes.resize(std::min(2 * filled, limit + 1));
    const std::size_t count = read_some(descriptor, std::span(bytes).subspan(filled));
    if (count == 0) break;
    filled += count;
    check_within(filled, limit);
  }
  check_file_size(filled, limit);
  bytes.resize(filled);
  return bytes;
}

}  // namespace

void check_file_size(std::size_t size, std::size_t limit) {
  if (size == 0) fail(ErrorCode::bad_file, "the file is empty");
  check_within(size, limit);
}

SecretBytes read_file(const fs::path& path, std::size_t limit) {
  return read_to_end(fileno(open_input(path).get()), limit);
}

void for_each_piece(const fs::path& path, const std::function<bool(ByteView)>& visit) {
  const InputFile file = open_input(path);
  SecretBytes piece(65536);
  std::size_t size = 0;
  while (const std::size_t count = read_some(fileno(file.get()), piece)) {
    size += count;
    if (!visit(ByteView(piece).first(count))) break;
  }
  check_file_size(size, SIZE_MAX);
}

void create_folder(const fs::path& folder, Access access) {
  std::error_code ignored;
  if (folder.empty() || fs::is_directory(folder, ignored)) return;
  const fs::path last = folder.has_filename() ? folder : folder.parent_path();
  fs::create_directories(last.parent_path(), ignored);
  const int refused = mkdir(last.c_str(), access == Access::owner ? 0700 : 0777);
  const std::string cause = errno_message();
  if (refused != 0 && !fs::is_directory(last, ignored)) {
    fail(ErrorCode::bad_file, "cannot create the folder {}: {}", folder.string(), cause);
  }
}

AtomicFile::AtomicFile(fs::path path, Access access) : path_(std::move(path)) {
  // Renaming onto a link, such as /dev/stdout, would replace the link itself.
  std::error_code ignored;
  if (fs::is_regular_file(path_, ignored)) path_ = fs::canonical(path_);
  if (fs::exists(path_, ignored) && !fs::is_regular_file(path_, ignored)) {
    descriptor_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else {
    temporary_ = std::format("{}.{:08x}.part", path_.string(), std::random_device{}());
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                       access == Access::owner ? 0600 : 0666);
  }
  if (descriptor_ < 0) fail_with_errno();
}

AtomicFile::~AtomicFile() {
  close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::write(ByteView bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail_with_errno();
    bytes = bytes.subspan(static_cast<std::size_t>(count));
  }
}

void AtomicFile::commit() {
  if (temporary_.empty()) return;
  if (fsync(descriptor_) != 0 || rename(temporary_.c_str(), path_.c_str()) != 0) fail_with_errno();
  sync_folder();
}

void AtomicFile::commit_if_absent() {
  if (fsync(descriptor_) != 0) fail_with_errno();
  if (link(temporary_.c_str(), path_.c_str()) != 0 && errno != EEXIST) fail_with_errno();
  sync_folder();
}

void AtomicFile::fail_with_errno() const {
  const std::string cause = errno_message();
  fail(ErrorCode::bad_file, "cannot write {}: {}", path_.string(), cause);
}

// Keys must outlive a power cut, as the records sealed with them will.
void AtomicFile::sync_folder() const {
  const int folder = open(fs::absolute(path_).parent_path().c_str(), O_RDONLY | O_CLOEXEC);
  if (folder < 0) return;
  fsync(folder);
  close(folder);
}

void write_file(const fs::path& path, ByteView bytes, Access access) {
  AtomicFile file(path, access);
  file.write(bytes);
  file.commit();
}

}  // namespace ipse
