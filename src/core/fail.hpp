#pragma once

#include <format>
#include <string_view>
#include <utility>

#include "ipse/error.hpp"

namespace ipse {

/// Not a template, so that the formatting machinery is compiled once.
[[noreturn]] void throw_error(ErrorCode code, std::string_view format, std::format_args arguments);

template <class... Args>
[[noreturn]] void fail(ErrorCode code, std::format_string<const Args&...> format,
                       const Args&... arguments) {
  throw_error(code, format.get(), std::make_format_args(arguments...));
}

/// Runs `work`, and puts `subject` (a file, a person) before the message of any `Error`.
template <class Work>
auto naming(std::string_view subject, Work&& work) {
  try {
    return std::forward<Work>(work)();
  } catch (const Error& error) {
    fail(error.code(), "{}: {}", subject, error.what());
  }
}

}  // namespace ipse
