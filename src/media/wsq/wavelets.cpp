#include "media/wsq/wavelets.hpp"

#include <cstdlib>
#include <ranges>
#include <string_view>

namespace ipse::wsq {
namespace {

// The decomposition of IAFIS-IC-0110, depth first: a "+" is split in four, and a "." is a subband.
// The last quarter, which is finest both ways, is never coded.
constexpr std::string_view tree =
    "+++"
    "++......."
    "+....+....+...."
    "++....+....+....+...."
    "++....+....+....+...."
    "."
    "+....+....";

/// Halving a band that came from a high pass mirrors its spectrum, so its high half lies first.
struct Node {
  Subband area;
  bool mirrored_x = false;
  bool mirrored_y = false;
  bool split = false;
};

/// Of an odd length, the low half has the extra sample.
int first_half(int length, bool mirrored) {
  return mirrored ? length / 2 : (length + 1) / 2;
}

/// Parents come before their children.
std::vector<Node> nodes(int width, int height) {
  std::vector<Node> visited;
  std::vector<Node> waiting{{.area = {0, 0, width, height}}};
  for (const char step : tree) {
    Node& node = visited.emplace_back(waiting.back());
    waiting.pop_back();
    node.split = step == '+';
    if (!node.split) continue;
    const auto [x, y, across, down] = node.area;
    const int left = first_half(across, node.mirrored_x);
    const int top = first_half(down, node.mirrored_y);
    waiting.insert(waiting.end(), {{{x + left, y + top, across - left, down - top}, true, true},
                                   {{x, y + top, left, down - top}, false, true},
                                   {{x + left, y, across - left, top}, true, false},
                                   {{x, y, left, top}, false, false}});
  }
  return visited;
}

/// One of an analysis filter's taps, with their signs alternating.
float synthesis_tap(const Filter& analysis, int tap) {
  return tap % 2 == analysis.length % 2 ? -analysis.half[tap] : analysis.half[tap];
}

/// Adds what one half's rows give to each row of `joined`. A half is synthesised with the other
/// half's analysis filter, its signs alternating. Places are counted in half samples, as filters of
/// even length are centred between two.
void add_half(const Eigen::Ref<const RowMatrix>& half, bool high, const Filter& other,
              RowMatrix& joined) {
  const bool even = other.length % 2 == 0;
  const int first_place = even ? 1 : 2 * static_cast<int>(high);
  const int left_mirror = even ? -1 : 0;
  const int right_mirror = 2 * (static_cast<int>(joined.rows()) - 1) - left_mirror;
  const float parity = even && high ? -1 : 1;
  for (int row = 0; row < joined.rows(); ++row) {
    for (int offset = 1 - other.length; offset < other.length; offset += 2) {
      int place = 2 * row - offset;
      if ((place - first_place) % 4 != 0) continue;
      float weight = synthesis_tap(other, std::abs(offset) / 2);
      if (offset > 0) weight *= parity;
      while (place < left_mirror || place > right_mirror) {
        place = 2 * (place < left_mirror ? left_mirror : right_mirror) - place;
        weight *= parity;
      }
      const int source = (place - first_place) / 4;
      if (source < half.rows()) joined.row(row) += weight * half.row(source);
    }
  }
}

RowMatrix join_rows(const Eigen::Ref<const RowMatrix>& halves, bool mirrored,
                    const Filter& low_pass, const Filter& high_pass) {
  const auto rows = static_cast<int>(halves.rows());
  if (rows < 2) return halves;
  const int first = first_half(rows, mirrored);
  RowMatrix joined = RowMatrix::Zero(rows, halves.cols());
  add_half(halves.topRows(first), mirrored, mirrored ? low_pass : high_pass, joined);
  add_half(halves.bottomRows(rows - first), !mirrored, mirrored ? high_pass : low_pass, joined);
  return joined;
}

}  // namespace

std::vector<Subband> subbands(int width, int height) {
  std::vector<Subband> leaves;
  for (const Node& node : nodes(width, height)) {
    if (!node.split) leaves.push_back(node.area);
  }
  return leaves;
}

void reconstruct(RowMatrix& coefficients, const Filter& low_pass, const Filter& high_pass) {
  const auto all =
      nodes(static_cast<int>(coefficients.cols()), static_cast<int>(coefficients.rows()));
  for (const auto& [area, mirrored_x, mirrored_y, split] : all | std::views::reverse) {
    if (!split || area.width == 0 || area.height == 0) continue;
    auto block = coefficients.block(area.y, area.x, area.height, area.width);
    const RowMatrix turned = join_rows(block, mirrored_y, low_pass, high_pass).transpose();
    block = join_rows(turned, mirrored_x, low_pass, high_pass).transpose();
  }
}

}  // namespace ipse::wsq
