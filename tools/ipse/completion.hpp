#pragma once

#include <CLI/CLI.hpp>

#include <string>
#include <string_view>

namespace ipse::cli {

/// A script that completes the grammar's commands, options and choices in bash, zsh or fish.
std::string completion_script(const CLI::App& grammar, std::string_view shell);

}  // namespace ipse::cli
