#include "modalities/fingerprint/pairing.hpp"

#include <algorithm>

#include "signal/vectors.hpp"

namespace ipse::fingerprint {

using namespace parameters;

IPSE_VECTORISED std::vector<Pair> pair_up(const Layout& a, const Layout& b, const Moved& moved) {
  std::vector<Pair> best_of_b(b.places.size());
  for (std::size_t first = 0; first < a.places.size(); first += lanes) {
    const std::size_t count = std::min(lanes, a.places.size() - first);
    LanePoints places;
    LanePoints backs;
    Lanes<float> tightness{};
    IPSE_IN_LANES
    for (std::size_t i = 0; i < count; ++i) {
      places.set(i, moved.places[first + i]);
      backs.set(i, std::conj(a.directions[first + i] * unit(moved.turns[first + i])));
      const float doubt = 1 / (1 + 4 * moved.sureness[first + i]);
      tightness[i] = 1 / (pair_slack * pair_slack * (1 + doubt));
    }

    Lanes<float> best{};
    Lanes<float> mate{};
    for (std::size_t j = 0; j < b.places.size(); ++j) {
      const Point place = b.places[j];
      const Point direction = b.directions[j];
      IPSE_IN_LANES
      for (std::size_t i = 0; i < lanes; ++i) {
        const Point offset = (place - places[i]) * backs[i];
        const float miss = squared({offset.real(), across_gain * offset.imag()}) * tightness[i];
        const float turn_fit = ((direction * backs[i]).real() - pair_cos) * (1 / (1 - pair_cos));
        const float fit = positive(1 - miss) * turn_fit;
        mate[i] = larger(mate[i], fit > best[i] ? static_cast<float>(j) : 0);
        best[i] = larger(fit, best[i]);
      }
    }
    for (std::size_t i = 0; i < count; ++i) {
      const auto j = static_cast<int>(mate[i]);
      Pair& rival = best_of_b[j];
      if (best[i] > rival.weight) rival = {static_cast<int>(first + i), j, best[i]};
    }
  }
  std::erase_if(best_of_b, [](const Pair& pair) { return pair.weight == 0; });
  return best_of_b;
}

}  // namespace ipse::fingerprint
