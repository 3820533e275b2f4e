#include "modalities/fingerprint/consolidation.hpp"

#include <algorithm>
#include <array>

#include "signal/vectors.hpp"

namespace ipse::fingerprint {
namespace {

using namespace parameters;

using Column = std::array<float, most_candidates>;

/// A bar from 0 to 1 that nearly `most` values pass, and no more. Counting in vectors is far
/// quicker than selecting.
float bar_passed_by(std::span<const float> values, std::size_t most) {
  float bar = 1;
  for (int halving = 1; halving <= 9; ++halving) {
    const float lower = bar - 1 / static_cast<float>(1U << static_cast<unsigned>(halving));
    unsigned passing = 0;
    for (const float value : values) {
      passing += value > lower ? 1 : 0;
    }
    if (passing <= most) bar = lower;
  }
  return bar;
}

/// The likeliest pairs. A minutia that resembles many, or is itself unsure, counts for less.
std::vector<Pair> candidates(const Layout& a, const Layout& b, const Plane& similar) {
  std::array<float, most_minutiae> column_best{};
  std::array<float, most_minutiae> row_best{};
  for (int row = 0; row < similar.rows; ++row) {
    const float* values = similar[row];
    float best = 0;
#pragma omp simd reduction(max : best)
    for (int column = 0; column < similar.cols; ++column) {
      column_best[column] = std::max(column_best[column], values[column]);
      best = larger(values[column], best);
    }
    row_best[row] = best;
  }
  std::array<float, most_minutiae> roots{};
  std::ranges::transform(b.qualities, roots.begin(),
                         [](float quality) { return std::sqrt(quality); });
  std::vector<float> merits(similar.total());
  for (int row = 0; row < similar.rows; ++row) {
    const float* values = similar[row];
    float* merit = &merits[row * b.qualities.size()];
    const float root = std::sqrt(a.qualities[row]);
    for (std::size_t column = 0; column < b.qualities.size(); ++column) {
      const float lead = values[column] - (row_best[row] + column_best[column]) / 2;
      merit[column] = (values[column] + lead / 2) * (1 + root * roots[column]) / 2;
    }
  }
  const float bar = bar_passed_by(merits, most_candidates);
  std::vector<Pair> pairs;
  pairs.reserve(most_candidates);
  const auto passes = [bar](float merit) { return merit > bar; };
  for (auto at = std::ranges::find_if(merits, passes); at != merits.end();
       at = std::find_if(at + 1, merits.end(), passes)) {
    const auto i = static_cast<int>(at - merits.begin());
    pairs.push_back({i / similar.cols, i % similar.cols, *at});
  }
  return pairs;
}

/// How nearly one turn and shift, with some stretch, carries both of two pairs.
std::vector<Column> compatibilities(const Layout& a, const Layout& b, std::span<const Pair> pairs) {
  PointsIn<Column> from;
  PointsIn<Column> to;
  PointsIn<Column> turn;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    from.set(i, a.places[pairs[i].a]);
    to.set(i, b.places[pairs[i].b]);
    turn.set(i, b.directions[pairs[i].b] * std::conj(a.directions[pairs[i].a]));
  }
  std::vector<Column> table(pairs.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    Column& row = table[i];
    IPSE_IN_LANES
    for (std::size_t j = 0; j < most_candidates; ++j) {
      const Point in_a = from[j] - from[i];
      const Point in_b = to[j] - to[i];
      const float slack = rigid_slack * rigid_slack + rigid_strain * rigid_strain * squared(in_a);
      const float place_fit = 1 - squared(in_b - in_a * unit(turn[i] + turn[j])) / slack;
      const float turn_fit = (dot(turn[i], turn[j]) - turn_cos) * (1 / (1 - turn_cos));
      const bool distinct = std::min(squared(in_a), squared(in_b)) > 0;
      row[j] = distinct ? positive(place_fit) * positive(turn_fit) : 0;
    }
  }
  return table;
}

/// Relaxation: a pair's support is that of the pairs that agree with it. The table is symmetric.
Column relax(const Column& weights, std::span<const Column> table, Column support) {
  for (int round = 0; round < relax_rounds; ++round) {
    Column agreeing{};
    for (std::size_t j = 0; j < table.size(); ++j) {
      IPSE_IN_LANES
      for (std::size_t i = 0; i < most_candidates; ++i) {
        agreeing[i] += table[j][i] * support[j];
      }
    }
    for (std::size_t i = 0; i < most_candidates; ++i) {
      support[i] = weights[i] * (own_support * support[i] + agreeing[i]);
    }
  }
  return support;
}

}  // namespace

IPSE_VECTORISED std::vector<std::vector<Pair>> consolidate(const Layout& a, const Layout& b,
                                                           const Plane& similar) {
  const std::vector<Pair> pairs = candidates(a, b, similar);
  const std::vector<Column> table = compatibilities(a, b, pairs);
  Column weights{};
  std::ranges::transform(pairs, weights.begin(), &Pair::weight);
  Column support = relax(weights, table, weights);

  std::vector<std::vector<Pair>> groups;
  while (groups.size() < groups_tried) {
    const auto seed = std::ranges::max_element(support) - support.begin();
    if (support[seed] <= 0) break;
    // Relaxing again from one seed parts its group from any other.
    Column near = table[seed];
    near[seed] = 1;
    std::ranges::transform(near, weights, near.begin(), std::multiplies{});
    const Column local = relax(weights, table, near);
    const float top = std::ranges::max(local);
    if (top <= 0) break;
    std::vector<Pair>& group = groups.emplace_back();
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const bool belongs = local[i] >= least_support * top;
      if (belongs) group.push_back({pairs[i].a, pairs[i].b, local[i] / top});
      if (belongs || near[i] > 0) support[i] = 0;
    }
  }
  return groups;
}

}  // namespace ipse::fingerprint
