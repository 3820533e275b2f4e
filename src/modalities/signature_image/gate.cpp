#include "modalities/signature_image/gate.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/statistics.hpp"
#include "modalities/signature_image/parameters.hpp"

namespace ipse::signature_image {

namespace {

using namespace parameters;

/// How many lines a straight cut meets, at the few rows or columns where it meets most.
double crossings(const Plane& lines) {
  std::vector<int> counts;
  const cv::Mat1b inked = lines > 0.4;
  for (const cv::Mat1b& way : {inked, cv::Mat1b(inked.t())}) {
    const cv::Mat1b entering = way.colRange(1, way.cols) > way.colRange(0, way.cols - 1);
    for (int row = 0; row < way.rows; ++row) {
      counts.push_back(cv::countNonZero(entering.row(row)));
    }
  }
  return quantile(counts, 0.985);
}

}  // namespace

Gated<void> gate(Writing& writing, double extent, double unevenness, Findings& findings) {
  const double breadth = std::exp(-std::abs(writing.elongation));
  const double crossed = crossings(writing.lines);
  findings.insert(findings.end(), {{"ink_pixels", extent},
                                   {"unevenness", unevenness},
                                   {"breadth", breadth},
                                   {"winding", writing.winding},
                                   {"crossings", crossed}});
  if (unevenness > most_unevenness || writing.winding > most_winding) {
    return std::unexpected(Refusal{"not_a_signature", "this is not a signature on plain paper"});
  }
  if (extent < least_extent) {
    return std::unexpected(Refusal{"signature_too_small", "the writing is too small"});
  }
  if (breadth < least_breadth || crossed < fewest_crossings) {
    return std::unexpected(Refusal{"too_simple", "a stroke or two is not a signature"});
  }
  writing.quality = static_cast<float>(std::min(extent / ample_extent, 1.0));
  return {};
}

}  // namespace ipse::signature_image
