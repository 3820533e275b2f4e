#include "signal/vectors.hpp"

#include <array>
#include <bit>

namespace ipse {
namespace {

/// Several rows at once share each load of `one`.
template <std::size_t Rows>
void dot_rows(std::span<const std::int16_t> one, const std::int16_t* rows, std::int32_t* products) {
  std::array<std::int32_t, Rows> sums{};
  for (std::size_t i = 0; i < one.size(); ++i) {
    for (std::size_t row = 0; row < Rows; ++row) {
      sums[row] += one[i] * rows[row * one.size() + i];
    }
  }
  for (std::size_t row = 0; row < Rows; ++row) {
    products[row] = sums[row];
  }
}

void count_plainly(MaskedBits fixed, MaskedBits sliding, std::size_t words,
                   std::span<BitCounts> counts) {
  for (std::size_t shift = 0; shift < counts.size(); ++shift) {
    std::uint64_t both = 0;  // One sum for the two counts halves the work of adding up lanes.
    for (std::size_t i = 0; i < words; ++i) {
      const std::uint64_t mask = fixed.mask[i] & sliding.mask[shift + i];
      const std::uint64_t differing = (fixed.bits[i] ^ sliding.bits[shift + i]) & mask;
      both += (static_cast<std::uint64_t>(std::popcount(differing)) << 32U) +
              static_cast<std::uint64_t>(std::popcount(mask));
    }
    counts[shift] = {static_cast<int>(both & 0xFFFF'FFFFU), static_cast<int>(both >> 32U)};
  }
}

#ifdef __x86_64__
// No level of x86-64 promises the vector count, so IPSE_VECTORISED cannot choose it.
[[gnu::flatten, gnu::target("avx512f,avx512vl,avx512vpopcntdq,popcnt")]]
void count_in_vectors(MaskedBits fixed, MaskedBits sliding, std::size_t words,
                      std::span<BitCounts> counts) {
  count_plainly(fixed, sliding, words, counts);
}
#endif

}  // namespace

IPSE_VECTORISED void dot_products(std::span<const std::int16_t> one,
                                  std::span<const std::int16_t> rows,
                                  std::span<std::int32_t> products) {
  std::size_t row = 0;
  for (; row + 4 <= products.size(); row += 4) {
    dot_rows<4>(one, &rows[row * one.size()], &products[row]);
  }
  for (; row + 2 <= products.size(); row += 2) {
    dot_rows<2>(one, &rows[row * one.size()], &products[row]);
  }
  if (row < products.size()) dot_rows<1>(one, &rows[row * one.size()], &products[row]);
}

IPSE_VECTORISED void count_sliding(MaskedBits fixed, MaskedBits sliding, std::size_t words,
                                   std::span<BitCounts> counts) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("avx512vl")) {
    count_in_vectors(fixed, sliding, words, counts);
    return;
  }
#endif
  count_plainly(fixed, sliding, words, counts);
}

}  // namespace ipse
