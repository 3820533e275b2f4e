#pragma once

#include <vector>

#include "modalities/fingerprint/layout.hpp"

namespace ipse::fingerprint {

/// A minutia of one print, and its supposed mate in the other.
struct Pair {
  int a = 0;
  int b = 0;
  float weight = 0;
};

/// Of the pairs whose cylinders are most alike, the groups that agree best with each other on how
/// the prints lie, best first. Each pair is compared with each other, so any rotation will do.
std::vector<std::vector<Pair>> consolidate(const Layout& a, const Layout& b, const Plane& similar);

}  // namespace ipse::fingerprint
