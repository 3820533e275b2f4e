#include "modalities/fingerprint/orientation.hpp"

#include <opencv2/imgproc.hpp>

#include "modalities/fingerprint/parameters.hpp"
#include "signal/vectors.hpp"

namespace ipse::fingerprint {
namespace {

using namespace parameters;

struct StructureTensor {
  Plane cosine;
  Plane sine;
  Plane energy;
};

IPSE_VECTORISED StructureTensor structure_tensor(const Plane& ridges) {
  const cv::Size size = ridges.size() / block;
  StructureTensor sums{Plane(size, 0.0F), Plane(size, 0.0F), Plane(size, 0.0F)};
  Plane row(3, ridges.cols, 0.0F);
  for (int y = 1; y + 1 < ridges.rows; ++y) {
    const float* above = ridges[y - 1];
    const float* here = ridges[y];
    const float* below = ridges[y + 1];
    float* cosine = row[0];
    float* sine = row[1];
    float* energy = row[2];
#pragma omp simd
    for (int x = 1; x < ridges.cols - 1; ++x) {
      // Scharr's weights, which favour no direction.
      const float falling = below[x + 1] - above[x - 1];
      const float rising = above[x + 1] - below[x - 1];
      const float dx = here[x + 1] - here[x - 1] + 0.3F * (falling + rising);
      const float dy = below[x] - above[x] + 0.3F * (falling - rising);
      cosine[x] += dx * dx - dy * dy;
      sine[x] += 2 * dx * dy;
      energy[x] += dx * dx + dy * dy;
    }
    if (y % block != block - 1 && y + 2 != ridges.rows) continue;
    for (int x = 0; x < ridges.cols; ++x) {
      sums.cosine(y / block, x / block) += cosine[x];
      sums.sine(y / block, x / block) += sine[x];
      sums.energy(y / block, x / block) += energy[x];
    }
    row = 0.0F;
  }
  return sums;
}

Plane coherence(const Orientation& field) {
  Plane length;
  cv::magnitude(field.cosine, field.sine, length);
  return length;
}

}  // namespace

Plane Orientation::angles(cv::Size size) const {
  Plane doubled;
  cv::phase(resized(cosine, size), resized(sine, size), doubled);
  return doubled / 2;
}

Orientation estimate_orientation(const Plane& ridges) {
  const StructureTensor tensor = structure_tensor(ridges);
  const auto seen_at = [&](float sigma) {
    const Plane energy = blurred(tensor.energy, sigma / block) + 1;
    return Orientation{blurred(tensor.cosine, sigma / block) / energy,
                       blurred(tensor.sine, sigma / block) / energy};
  };
  const Orientation near = seen_at(near_sigma);
  const Orientation far = seen_at(far_sigma);
  const Plane sure = cv::min(blurred(coherence(near), near_sigma / block) / sure_coherence, 1.0);
  const Plane trust = sure.mul(sure).mul(sure);
  const Plane doubt = 1 + far_weight - trust;
  return {near.cosine.mul(trust) + far.cosine.mul(doubt),
          near.sine.mul(trust) + far.sine.mul(doubt)};
}

}  // namespace ipse::fingerprint
