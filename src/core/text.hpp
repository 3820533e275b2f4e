#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ipse {

std::string_view trim(std::string_view text);

/// ASCII letters only.
std::string lowercase(std::string_view text);

/// The whole text as a finite number.
std::optional<double> parse_number(std::string_view text);

template <class Range>
std::string join(Range&& words, std::string_view separator = ", ") {
  std::string joined;
  for (const auto& word : std::forward<Range>(words)) {
    if (!joined.empty()) joined += separator;
    joined += word;
  }
  return joined;
}

}  // namespace ipse
