#pragma once

#include <optional>
#include <span>
#include <string_view>

/// The files of models/, which the build puts inside the library.
namespace ipse::shipped {

struct File {
  std::string_view path;  ///< Within models/.
  std::string_view content;
};

std::span<const File> files();

inline std::optional<std::string_view> file(std::string_view path) {
  for (const File& one : files()) {
    if (one.path == path) return one.content;
  }
  return std::nullopt;
}

}  // namespace ipse::shipped
