#include "c/boundary.hpp"

#include <array>
#include <new>

namespace ipse::c {
namespace {

// Fixed, so that running out of memory can be reported too.
thread_local std::array<char, 2048> last_error;

ipse_status noted(ipse_status status, std::string_view message) {
  last_error[message.copy(last_error.data(), last_error.size() - 1)] = '\0';
  return status;
}

ipse_status status_of(ErrorCode code) {
  switch (code) {
    case ErrorCode::invalid_argument:
      return IPSE_ERROR_INVALID_ARGUMENT;
    case ErrorCode::bad_file:
      return IPSE_ERROR_BAD_FILE;
    case ErrorCode::unknown_person:
      return IPSE_ERROR_UNKNOWN_PERSON;
    case ErrorCode::already_enrolled:
      return IPSE_ERROR_ALREADY_ENROLLED;
    case ErrorCode::tampered:
      return IPSE_ERROR_TAMPERED;
    case ErrorCode::keys:
      return IPSE_ERROR_KEYS;
    case ErrorCode::model:
      return IPSE_ERROR_MODEL;
    case ErrorCode::store:
      return IPSE_ERROR_STORE;
    case ErrorCode::internal:
      break;
  }
  return IPSE_ERROR_INTERNAL;
}

}  // namespace

ipse_status status_of_failure() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return noted(status_of(error.code()), error.what());
  } catch (const std::bad_alloc&) {
    return noted(IPSE_ERROR_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return noted(IPSE_ERROR_INTERNAL, error.what());
  } catch (...) {
    return noted(IPSE_ERROR_INTERNAL, "an exception of unknown type");
  }
}

}  // namespace ipse::c

const char* ipse_last_error() {
  return ipse::c::last_error.data();
}

const char* ipse_version() {
  return IPSE_VERSION;
}
