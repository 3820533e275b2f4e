#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "ipse/export.hpp"

namespace ipse {

/// Overwrites memory in a way that the compiler cannot leave out.
IPSE_API void wipe(void* memory, std::size_t size) noexcept;

template <class T>
struct WipingAllocator {
  using value_type = T;

  WipingAllocator() = default;
  template <class U>
  WipingAllocator(const WipingAllocator<U>& /*other*/) noexcept {}

  T* allocate(std::size_t count) { return std::allocator<T>{}.allocate(count); }
  void deallocate(T* memory, std::size_t count) noexcept {
    wipe(memory, count * sizeof(T));
    std::allocator<T>{}.deallocate(memory, count);
  }

  friend bool operator==(const WipingAllocator&, const WipingAllocator&) = default;
};

/// A vector that wipes its memory on release. It is not kept out of swap or core dumps.
template <class T>
using Secret = std::vector<T, WipingAllocator<T>>;

using SecretBytes = Secret<std::uint8_t>;

}  // namespace ipse
