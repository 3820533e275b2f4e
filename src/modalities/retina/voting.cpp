#include "modalities/retina/voting.hpp"

#include <algorithm>
#include <array>

#include "modalities/retina/parameters.hpp"
#include "signal/vectors.hpp"

namespace ipse::retina {
namespace {

using namespace parameters;

constexpr int side = 64;  // Cells, so the eye may look aside by over half the field.
constexpr float degree = pi / 180;
constexpr float angle_slack = 7 * degree;

using Tally = std::array<std::uint16_t, (side + 1UZ) * side + 1>;

void cast_votes(const Chart& a, const Chart& b, float angle, Tally& tally) {
  const Point turn = std::polar(1.0F, angle);
  const Point centre(side / 2.0F, side / 2.0F);
  const auto others = b.voters();
  for (const Chart::Site& site : a.voters()) {
    const Point from = site.place * turn;
    for (const float wrap : {-pi, 0.0F, pi}) {
      const float wanted = site.angle + angle + wrap;
      if (wanted < -angle_slack || wanted > pi + angle_slack) continue;
      for (auto other =
               std::ranges::lower_bound(others, wanted - angle_slack, {}, &Chart::Site::angle);
           other != others.end() && other->angle < wanted + angle_slack; ++other) {
        const Point cell = (other->place - from) * (1.0F / vote_cell) + centre;
        const bool inside =
            cell.real() >= 0 && cell.real() < side - 1 && cell.imag() >= 0 && cell.imag() < side;
        if (inside) ++tally[static_cast<int>(cell.imag()) * side + static_cast<int>(cell.real())];
      }
    }
  }
}

/// The most votes in a square of four cells, above its first cell's index.
IPSE_VECTORISED unsigned peak_of(const Tally& tally) {
  unsigned peak = 0;
  for (unsigned i = 0; i < side * side; ++i) {
    const unsigned votes = tally[i] + tally[i + 1] + tally[i + side] + tally[i + side + 1];
    peak = std::max(peak, votes * side * side + i);
  }
  return peak;
}

}  // namespace

std::vector<Pose> vote(const Chart& a, const Chart& b) {
  std::vector<std::pair<unsigned, float>> peaks;
  for (int degrees = -most_turn_degrees; degrees <= most_turn_degrees;
       degrees += turn_step_degrees) {
    Tally tally{};
    cast_votes(a, b, static_cast<float>(degrees) * degree, tally);
    peaks.emplace_back(peak_of(tally), static_cast<float>(degrees) * degree);
  }
  std::ranges::sort(peaks, std::greater{});
  peaks.resize(poses_tried);
  std::vector<Pose> poses;
  poses.reserve(peaks.size());
  for (const auto& [peak, angle] : peaks) {
    const unsigned row = peak / side % side;
    const Point cell(static_cast<float>(peak % side), static_cast<float>(row));
    poses.push_back({std::polar(1.0F, angle), (cell + Point(1 - side / 2.0F, 1 - side / 2.0F)) *
                                                  static_cast<float>(vote_cell)});
  }
  return poses;
}

}  // namespace ipse::retina
