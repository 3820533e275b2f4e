#pragma once

#include <compare>
#include <string>
#include <string_view>

#include "ipse/export.hpp"

namespace ipse {

/// The library's version, such as "0.1.0".
IPSE_API std::string_view version();

/// The accepted risk: the share of calls by impostors that may end in `accept`.
class IPSE_API FalseMatchRate {
 public:
  /// One in ten thousand.
  FalseMatchRate() = default;
  /// Throws unless `rate` is from 1e-9 to 0.1.
  explicit FalseMatchRate(double rate);

  [[nodiscard]] double value() const noexcept { return rate_; }

 private:
  double rate_ = 1e-4;
};

/// A natural-log likelihood ratio: positive speaks for the same person, negative against.
struct Llr {
  double value = 0;

  friend auto operator<=>(const Llr&, const Llr&) = default;
};

/// 1 to 256 bytes of UTF-8 with no control characters. Compared byte for byte.
class IPSE_API PersonId {
 public:
  PersonId(std::string text);
  PersonId(const char* text) : PersonId(std::string(text != nullptr ? text : "")) {}

  [[nodiscard]] const std::string& str() const noexcept { return text_; }

  friend bool operator==(const PersonId&, const PersonId&) = default;

 private:
  std::string text_;
};

}  // namespace ipse
