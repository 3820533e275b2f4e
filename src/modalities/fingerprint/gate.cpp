#include "modalities/fingerprint/gate.hpp"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>

namespace ipse::fingerprint {
namespace {

using namespace parameters;

/// The share of neighbouring cells whose ridges run the same way, and in step.
float regularity(const Print& print) {
  float steady = 0;
  float all = 1;
  for (int i = 0; i < print.grid.area(); ++i) {
    for (const int j : {i + 1, i + print.grid.width}) {
      if (j >= print.grid.area()) continue;
      const RidgeCell& here = print.cells[i];
      const RidgeCell& there = print.cells[j];
      const float weight = here.quality * there.quality;
      if (weight == 0) continue;
      const Point normal = std::polar(1.0F, here.normal);
      const float ridges = dot(normal, print.cell_centre(j) - print.cell_centre(i)) / here.period;
      const float phase =
          std::abs(here.normal - there.normal) > pi / 2 ? -there.phase : there.phase;
      steady += weight * std::cos(here.phase + 2 * pi * ridges - phase);
      all += weight;
    }
  }
  return steady / all;
}

/// The share of the print that lies at least a millimetre inside it.
double solidity(const Print& print) {
  cv::Mat1b inside(print.grid);
  std::ranges::transform(print.cells, inside.begin(),
                         [](const RidgeCell& cell) { return cell.quality > 0 ? 1 : 0; });
  cv::Mat1b core;
  cv::erode(inside, core, cv::Mat(), {-1, -1}, 2);
  return cv::countNonZero(core) / (cv::countNonZero(inside) + 1.0);
}

}  // namespace

Gated<void> gate(const Print& print, Findings& findings) {
  findings.push_back({"minutiae", static_cast<double>(print.minutiae.size())});
  if (print.source != Print::Source::record) {
    const float area = print.clear_area();
    const float regular = regularity(print);
    const double solid = solidity(print);
    findings.insert(findings.end(), {{"clear_mm2", area},
                                     {"regularity", regular},
                                     {"solidity", solid},
                                     {"ridge_share", print.ridge_share},
                                     {"ridge_mm", print.mean_period() * 25.4 / working_dpi}});
    if (regular < least_regularity || solid < least_solidity ||
        print.ridge_share < least_ridge_share) {
      return std::unexpected(no_ridges);
    }
    // Hair and cloth have small patches that pass for ridges.
    if (area < least_area || print.ridge_share * area / convincing_area < least_ridge_share) {
      return std::unexpected(Refusal{"too_little_print", "too little of a finger shows clearly"});
    }
  }
  if (print.minutiae.size() < fewest_minutiae) {
    return std::unexpected(Refusal{"too_few_minutiae", "too few ridges end or fork"});
  }
  return {};
}

}  // namespace ipse::fingerprint
