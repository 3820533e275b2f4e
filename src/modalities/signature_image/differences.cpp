#include "modalities/signature_image/differences.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <vector>

#include "modalities/signature_image/parameters.hpp"
#include "signal/vectors.hpp"

namespace ipse::signature_image {
namespace {

using namespace parameters;

constexpr int cells = grid_rows * grid_columns;
using Cells = Eigen::Array<float, 1, cells>;
using Row = std::array<float, grid_columns>;

constexpr int most_rows_apart = 3;  // Further off, the cost outweighs any likeness.

/// For each place of each signature, how like it is the best place near it in the other.
IPSE_VECTORISED void best_likeness(const float* a, const float* b, float* of_a, float* of_b) {
  for (int place = 0; place < cells; ++place) {
    const int own_row = place / grid_columns;
    Row best;
    best.fill(-1);
    for (int row = std::max(own_row - most_rows_apart, 0);
         row <= std::min(own_row + most_rows_apart, grid_rows - 1); ++row) {
      Row likeness;
      IPSE_IN_LANES
      for (int k = 0; k < grid_columns; ++k) {
        const int across = k - place % grid_columns;
        likeness[k] = -displacement_cost *
                      static_cast<float>(across * across + (row - own_row) * (row - own_row));
      }
      for (int channel = 0; channel < learned_channels; ++channel) {
        IPSE_IN_LANES
        for (int k = 0; k < grid_columns; ++k) {
          likeness[k] += a[channel * cells + place] * b[channel * cells + row * grid_columns + k];
        }
      }
      IPSE_IN_LANES
      for (int k = 0; k < grid_columns; ++k) {
        best[k] = larger(best[k], likeness[k]);
        of_b[row * grid_columns + k] = larger(of_b[row * grid_columns + k], likeness[k]);
      }
    }
    of_a[place] = std::ranges::max(best);
  }
}

template <class Member>
auto mean_of(std::span<const Sketch> references, Member member) {
  auto sum = std::invoke(member, references[0]);
  for (const Sketch& one : references.subspan(1)) {
    sum += std::invoke(member, one);
  }
  sum /= static_cast<float>(references.size());
  return sum;
}

float nearest_two(std::vector<float> distances) {
  std::ranges::sort(distances);
  return (distances[0] + distances[distances.size() > 1 ? 1 : 0]) / 2;
}

float cosine_distance(const Series& a, const Series& b) {
  return 1 - a.matrix().normalized().dot(b.matrix().normalized());
}

}  // namespace

Differences differences(std::span<const Sketch> references, const Sketch& probe) {
  std::vector<float> distances;
  std::vector<float> hinge_distances;
  Cells anywhere = Cells::Constant(-1);
  for (const Sketch& reference : references) {
    Cells of_reference;
    Cells of_probe = Cells::Constant(-1);
    best_likeness(reference.learned.local[0].data(), probe.learned.local[0].data(),
                  of_reference.data(), of_probe.data());
    distances.push_back(1 - (of_reference.mean() + of_probe.mean()) / 2);
    hinge_distances.push_back(cosine_distance(reference.hinges, probe.hinges));
    anywhere = anywhere.max(of_probe);
  }
  const auto embedding = [](const Sketch& one) { return one.learned.embedding; };
  const Differences plain{
      nearest_two(distances),
      std::exp(((1 - anywhere).max(0) + difference_floors[1]).log().mean()),
      cosine_distance(mean_of(references, embedding), probe.learned.embedding),
      cosine_distance(mean_of(references, &Sketch::directions), probe.directions),
      cosine_distance(mean_of(references, &Sketch::hinges), probe.hinges),
      nearest_two(hinge_distances),
      std::abs(mean_of(references, &Sketch::elongation) - probe.elongation)};
  return (plain.max(0) + Differences(difference_floors.data())).log();
}

}  // namespace ipse::signature_image
