#include "modalities/iris/matching.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "modalities/iris/parameters.hpp"
#include "signal/vectors.hpp"

namespace ipse::iris {
namespace {

using namespace parameters;

constexpr int reach = most_shift + most_slip;
constexpr int turns = 2 * most_shift + 1;
constexpr int sector_columns = code_columns / sectors;

struct Sums {
  std::array<float, turns> agreement{};
  std::array<float, turns> compared{};
};

IPSE_VECTORISED void add_sector(MaskedBits fixed, MaskedBits sliding, Sums& sums) {
  std::array<BitCounts, 2 * reach + 1> counts;
  count_sliding(fixed, sliding, sector_columns, counts);
  for (int turn = 0; turn < turns; ++turn) {
    const auto compared = static_cast<float>(counts[turn + most_slip].compared);
    float best = -compared;
    for (int slip = -most_slip; slip <= most_slip; ++slip) {
      const BitCounts& count = counts[turn + most_slip + slip];
      const float price = slip_cost * static_cast<float>(std::abs(slip)) * compared;
      best = larger(best, static_cast<float>(count.compared - 2 * count.differing) - price);
    }
    sums.agreement[turn] += best;
    sums.compared[turn] += compared;
  }
}

/// The same columns, a row nearer to the pupil.
void move_inwards(Code& code) {
  constexpr std::uint64_t first_rows = 0x0001'0001'0001'0001;
  for (auto* words : {&code.bits, &code.mask}) {
    for (std::uint64_t& word : *words) {
      word = (word & ~first_rows) >> 1U;
    }
  }
}

/// Scaled so that two codes' products add up to the variance of their agreement, for each bit.
std::vector<float> echoes_of(Code code, const Code& wrapped) {
  std::vector<float> echoes;
  constexpr int first = reach - echo_columns;
  for (int rows = 0; rows <= echo_rows; ++rows, move_inwards(code)) {
    std::array<BitCounts, 2 * echo_columns + 1> counts;
    count_sliding({code.bits.data(), code.mask.data()},
                  {&wrapped.bits[first], &wrapped.mask[first]}, code_columns, counts);
    // Offsets outwards mirror these.
    const float weight = rows == 0 ? 1 : std::numbers::sqrt2_v<float>;
    for (const auto [compared, differing] : counts) {
      echoes.push_back(weight * static_cast<float>(compared - 2 * differing) /
                       static_cast<float>(compared + 1));
    }
  }
  return echoes;
}

}  // namespace

Turnable::Turnable(const Code& code) {
  for (int column = -reach; column < code_columns + reach; ++column) {
    wrapped_.bits.push_back(code.bits[(column + code_columns) % code_columns]);
    wrapped_.mask.push_back(code.mask[(column + code_columns) % code_columns]);
  }
  echoes_ = echoes_of(code, wrapped_);
}

float match(const Turnable& a, const Turnable& b) {
  Sums sums;
  for (int first = 0; first < code_columns; first += sector_columns) {
    add_sector({&a.wrapped_.bits[first + reach], &a.wrapped_.mask[first + reach]},
               {&b.wrapped_.bits[first], &b.wrapped_.mask[first]}, sums);
  }
  float score = 0;
  for (int turn = 0; turn < turns; ++turn) {
    score = larger(score, sums.agreement[turn] / std::sqrt(sums.compared[turn] + overlap_floor));
  }
  const float variance =
      std::transform_reduce(a.echoes_.begin(), a.echoes_.end(), b.echoes_.begin(), 0.0F);
  return score / std::sqrt(larger(variance, least_variance));
}

}  // namespace ipse::iris
