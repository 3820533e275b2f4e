#pragma once

#include <vector>

#include "signal/matrix.hpp"

namespace ipse::wsq {

/// A symmetric analysis filter, as the file gives it: its taps from the centre outwards.
struct Filter {
  int length = 0;
  std::vector<float> half;
};

struct Subband {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

/// Where the 60 coded subbands lie among a picture's coefficients, in the order of the file.
std::vector<Subband> subbands(int width, int height);

/// Turns coefficients into the picture, in place. The filters' lengths are both odd or both even.
void reconstruct(RowMatrix& coefficients, const Filter& low_pass, const Filter& high_pass);

}  // namespace ipse::wsq
