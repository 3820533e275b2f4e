#pragma once

#include <filesystem>
#include <string>

#include "core/files.hpp"
#include "ipse/options.hpp"

namespace ipse {

inline constexpr std::size_t largest_model = 256 * megabyte;

/// Fetches `url` over HTTP or HTTPS, through any proxy in the environment. `file` appears only
/// when it is whole and has that SHA-256. Errors give the cause alone.
void download(const std::string& url, const std::string& sha256_hex, const fs::path& file,
              const Progress& progress);

}  // namespace ipse
