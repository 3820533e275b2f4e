#pragma once

#include <exception>
#include <limits>
#include <span>
#include <string_view>

#include "core/fail.hpp"
#include "ipse/ipse.h"

/// Where C's arguments are checked, and exceptions become statuses.
namespace ipse::c {

/// Of the exception that is being handled. It keeps the message for `ipse_last_error`.
ipse_status status_of_failure() noexcept;

template <class Work>
ipse_status guarded(const Work& work) noexcept {
  try {
    work();
    return IPSE_OK;
  } catch (...) {
    return status_of_failure();
  }
}

template <class T>
T* given(T* pointer, std::string_view name) {
  if (pointer == nullptr) fail(ErrorCode::invalid_argument, "{} is null", name);
  return pointer;
}

template <class T>
std::span<const T> buffer(const void* start, std::size_t count, std::string_view name) {
  // What a negative length becomes.
  if (count > std::numeric_limits<std::ptrdiff_t>::max() / sizeof(T)) {
    fail(ErrorCode::invalid_argument, "{} cannot be {} long", name, count);
  }
  return {static_cast<const T*>(count == 0 ? start : given(start, name)), count};
}

/// A handle that is built by several calls, unless one of them failed.
template <class Handle>
Handle& intact(Handle* handle, std::string_view name) {
  if (given(handle, name)->failure) std::rethrow_exception(handle->failure);
  return *handle;
}

/// One of those calls.
template <class Handle, class Work>
ipse_status changing(Handle* handle, std::string_view name, const Work& work) noexcept {
  return guarded([&] {
    Handle& changed = intact(handle, name);
    try {
      work(changed);
    } catch (...) {
      changed.failure = std::current_exception();
      throw;
    }
  });
}

/// Puts what `make` gives in a new handle.
template <class Handle, class Make>
ipse_status giving(Handle** out, const Make& make) noexcept {
  return guarded([&] {
    *given(out, "out") = nullptr;
    *out = new Handle(make());  // NOLINT(bugprone-unhandled-exception-at-new): it is guarded.
  });
}

}  // namespace ipse::c
