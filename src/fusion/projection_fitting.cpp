#include "fusion/projection_fitting.hpp"

#include <Eigen/Eigenvalues>

#include <cmath>

namespace ipse {
namespace {

constexpr Eigen::Index damped_directions = 24;
// This many mean variances are added to each direction's, so that only those far above the mean
// are damped much. Full whitening does worse on people from other sources.
constexpr float ridge = 2;

}  // namespace

Projection fit_projection(std::span<const EmbeddingSet> sets, bool centre) {
  const Eigen::Index size = sets.front().clean.rows();
  Eigen::VectorXf mean = Eigen::VectorXf::Zero(size);
  Eigen::MatrixXf scatter = Eigen::MatrixXf::Zero(size, size);
  for (const auto& [clean, shifts] : sets) {
    mean += clean.rowwise().mean() / static_cast<float>(sets.size());
    scatter += shifts * shifts.transpose() / static_cast<float>(shifts.cols());
  }

  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solver(scatter);
  const Eigen::ArrayXf variances =
      solver.eigenvalues().array() / solver.eigenvalues().mean() + ridge;
  const Eigen::Index last_kept = size - damped_directions - 1;  // Eigenvalues rise.
  Projection projection;
  if (centre) projection.centre.assign_range(mean);
  for (Eigen::Index k = size - 1; k > last_kept; --k) {
    const float removed = 1 - std::sqrt(variances[last_kept] / variances[k]);
    const Eigen::VectorXf direction = solver.eigenvectors().col(k) * std::sqrt(removed);
    projection.directions.emplace_back(direction.begin(), direction.end());
  }
  return projection;
}

}  // namespace ipse
