#pragma once

#include <vector>

#include "evaluation/dataset.hpp"

/// Public sets whose labels are in lists beside the samples. Each throws for an unlisted sample.
namespace ipse {

/// From identity_CelebA.txt, and list_eval_partition if it is there.
void label_celeba(std::vector<Entry>& entries);

/// From each folder's metadata.json, which names no people.
void label_dfdc(std::vector<Entry>& entries);

}  // namespace ipse
