#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "ipse/export.hpp"

namespace ipse {

enum class ErrorCode : std::uint8_t {
  invalid_argument,
  bad_file,  ///< Missing, unreadable, empty, truncated, too large, or of the wrong kind.
  unknown_person,
  already_enrolled,
  tampered,  ///< A record or sealed template was changed, or belongs somewhere else.
  keys,      ///< The key folder is missing, unsafe, or not the one that the data was sealed with.
  model,     ///< A model, encoder or calibration cannot be had, or computes the wrong thing.
  store,
  internal,
};

/// The enumerator's name. These names are stable.
IPSE_API std::string_view to_string(ErrorCode code);

/// The call could not be answered. A readable but unusable sample is no error: it gives `retry`.
class IPSE_API Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

  [[nodiscard]] ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

}  // namespace ipse
