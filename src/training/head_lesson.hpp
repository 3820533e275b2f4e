#pragma once

#include <memory>
#include <string>
#include <vector>

#include "training/lesson.hpp"
#include "training/sources.hpp"

namespace ipse::training {

/// Throws if the sources have too few people to train on or to hold out.
std::unique_ptr<Lesson> make_head_lesson(const std::string& trait, const Recipe& recipe,
                                         std::vector<Source> sources, unsigned threads);

}  // namespace ipse::training
