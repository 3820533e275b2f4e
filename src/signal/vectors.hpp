#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

/// Compiles a function once for each width of vector; the loader picks. ThreadSanitizer is not yet
/// running when it does, and clang-tidy does not know these targets.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define IPSE_VECTORISED \
  __attribute__((flatten, target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define IPSE_VECTORISED
#endif

/// Before a short loop, which would otherwise be unrolled before the vectoriser sees it.
#define IPSE_IN_LANES _Pragma("GCC unroll 1")

/// Before a loop in which no round reads what another writes.
#ifdef __clang__
#define IPSE_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define IPSE_INDEPENDENT _Pragma("GCC ivdep")
#endif

namespace ipse {

/// As many floats as the widest vector holds.
inline constexpr std::size_t lanes = 16;
template <class T>
using Lanes = std::array<T, lanes>;

/// `std::max` takes references, which keeps some loops out of vectors.
inline float larger(float a, float b) {
  return a > b ? a : b;
}

inline float positive(float value) {
  return larger(value, 0);
}

/// `products[r]` is `one` times the r-th run of `one.size()` numbers in `rows`. No sum may
/// overflow.
void dot_products(std::span<const std::int16_t> one, std::span<const std::int16_t> rows,
                  std::span<std::int32_t> products);

/// Bits, and which of them are to be believed.
struct MaskedBits {
  const std::uint64_t* bits;
  const std::uint64_t* mask;
};

struct BitCounts {
  int compared = 0;
  int differing = 0;
};

/// `counts[s]` is for `words` words of `fixed` against those of `sliding` from its word `s`. It
/// uses the processor's vector population count where there is one.
void count_sliding(MaskedBits fixed, MaskedBits sliding, std::size_t words,
                   std::span<BitCounts> counts);

}  // namespace ipse
