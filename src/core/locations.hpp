#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace ipse {

/// Absent if unset or empty, and in set-user-ID programs.
std::optional<std::string> environment(const char* name);

// Each is `given`, or if that is empty the default that `Options` documents.
std::filesystem::path store_location(const std::filesystem::path& given);
std::filesystem::path keys_location(const std::filesystem::path& given);
std::filesystem::path models_location(const std::filesystem::path& given);

}  // namespace ipse
