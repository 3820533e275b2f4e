#include "modalities/face/finder.hpp"

#include <algorithm>
#include <cmath>

namespace ipse::face::finder {

std::vector<Detection> candidates(const Tensor& output) {
  const auto values = output.values<float>();
  const int cells = static_cast<int>(values.size()) / channels;
  std::vector<Detection> found;
  for (int cell = 0; cell < cells; ++cell) {
    const auto at = [&](int channel) { return values[channel * cells + cell]; };
    Detection face;
    face.score = 1 / (1 + std::exp(-at(logit)));
    if (face.score < parameters::least_candidate_score) continue;
    face.size = usual_size * std::exp(std::clamp(at(log_size), -3.0F, 3.0F));
    const auto [row, column] = std::div(cell, static_cast<int>(output.shape.back()));
    const auto point = [&](int k) {
      const cv::Point2f offset(at(offsets + 2 * k), at(offsets + 2 * k + 1));
      return cell_centre(row, column) + offset * face.size;
    };
    face.centre = point(0);
    for (int k = 0; k < std::ssize(face.landmarks); ++k) {
      face.landmarks[k] = point(k + 1);
    }
    found.push_back(face);
  }
  return found;
}

}  // namespace ipse::face::finder
