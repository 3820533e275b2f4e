#include "signal/vectors.hpp"

#include <bit>
#include <numeric>

#include "support/support.hpp"

namespace ipse::test {
namespace {

TEST(Vectors, DotProductsAreThePlainSumsForAnyShape) {
  Random random(1);
  for (int round = 0; round < 100; ++round) {
    std::vector<std::int16_t> one(1 + random.index(200));
    std::vector<std::int32_t> products(random.index(12));
    std::vector<std::int16_t> rows(one.size() * products.size());
    for (auto* values : {&one, &rows}) {
      std::ranges::generate(*values,
                            [&] { return static_cast<std::int16_t>(random.uniform(-2000, 2000)); });
    }
    dot_products(one, rows, products);
    for (std::size_t row = 0; row < products.size(); ++row) {
      EXPECT_EQ(products[row],
                std::inner_product(one.begin(), one.end(), &rows[row * one.size()], 0));
    }
  }
}

TEST(Vectors, SlidingCountsAreThePlainCountsForAnyShape) {
  Random random(2);
  std::vector<std::uint64_t> words(400);
  for (int round = 0; round < 100; ++round) {
    std::ranges::generate(words, [&] { return random.bits(); });
    const std::size_t length = random.index(60);
    std::vector<BitCounts> counts(1 + random.index(30));
    count_sliding({words.data(), &words[100]}, {&words[200], &words[300]}, length, counts);
    for (std::size_t shift = 0; shift < counts.size(); ++shift) {
      BitCounts plain;
      for (std::size_t i = 0; i < length; ++i) {
        const std::uint64_t mask = words[100 + i] & words[300 + shift + i];
        plain.compared += std::popcount(mask);
        plain.differing += std::popcount(mask & (words[i] ^ words[200 + shift + i]));
      }
      EXPECT_EQ(counts[shift].compared, plain.compared);
      EXPECT_EQ(counts[shift].differing, plain.differing);
    }
  }
}

}  // namespace
}  // namespace ipse::test
