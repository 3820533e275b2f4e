#pragma once

#include <string>
#include <vector>

#include "auth/engine.hpp"
#include "modalities/viewer.hpp"
#include "training/example_file.hpp"
#include "training/splitting.hpp"

namespace ipse::training {

/// Places in an `ExampleFile`.
struct Subject {
  std::vector<std::size_t> genuine;
  std::vector<std::size_t> forgeries;
};

/// One trait of one data set, or of generated people, as views.
struct Source {
  std::string name;
  ExampleFile examples;
  std::vector<Subject> training{};
  std::vector<Subject> validation{};
};

/// Without repeats, until there are no more.
std::vector<std::size_t> some_of(std::vector<std::size_t> all, int count, Random& random);

/// Absent if the sample is unusable. `teacher` may be null.
std::optional<Example> example_of(const Sample& sample, const Trait& trait, const Viewer& viewer,
                                  const EmbeddingEncoder* teacher);

/// With `distil`, each example's target is the embedding of the engine's encoder for the trait.
Source prepare_source(const SplitSet& set, const Viewer& viewer, const Engine& engine, bool distil,
                      const Cache& cache);

Source generate_source(const std::string& trait, std::size_t people, const Viewer& viewer,
                       const Engine& engine, const Cache& cache);

}  // namespace ipse::training
