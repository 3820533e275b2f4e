#pragma once

#include <memory>
#include <vector>

#include "training/example_file.hpp"
#include "training/lesson.hpp"
#include "training/splitting.hpp"

namespace ipse::training {

/// Distils YuNet. Pictures of faces are labelled by it; those of any other trait have no face.
std::unique_ptr<Lesson> make_finder_lesson(const std::vector<SplitSet>& sets, const Cache& cache);

}  // namespace ipse::training
