#include "core/fail.hpp"

namespace ipse {

void throw_error(ErrorCode code, std::string_view format, std::format_args arguments) {
  throw Error(code, std::vformat(format, arguments));
}

std::string_view to_string(ErrorCode code) {
  switch (code) {
    case ErrorCode::invalid_argument:
      return "invalid_argument";
    case ErrorCode::bad_file:
      return "bad_file";
    case ErrorCode::unknown_person:
      return "unknown_person";
    case ErrorCode::already_enrolled:
      return "already_enrolled";
    case ErrorCode::tampered:
      return "tampered";
    case ErrorCode::keys:
      return "keys";
    case ErrorCode::model:
      return "model";
    case ErrorCode::store:
      return "store";
    case ErrorCode::internal:
      break;
  }
  return "internal";
}

}  // namespace ipse
