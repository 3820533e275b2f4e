#pragma once

#include <Eigen/Core>

#include <span>

#include "pack/pack.hpp"

namespace ipse {

/// One data set's unit embeddings, a column each.
struct EmbeddingSet {
  Eigen::MatrixXf clean;
  Eigen::MatrixXf shifts;  ///< A spoiled sample's embedding, less its clean one's.
};

/// Damps the directions in which spoiling moves embeddings most, so that two blurred faces or two
/// telephone calls do not look alike for that. Each set has an equal say. Needs no labels.
Projection fit_projection(std::span<const EmbeddingSet> sets, bool centre);

}  // namespace ipse
