#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "core/fail.hpp"

namespace ipse {

/// A new, private, temporary folder that goes with this object.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string name = std::filesystem::temp_directory_path() / "ipse-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) fail(ErrorCode::bad_file, "cannot create {}", name);
    path_ = name;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace ipse
