#pragma once

#include <string>
#include <vector>

#include "auth/engine.hpp"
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

/// With `distil`, each example's target is the embedding of the engine's encoder for the trait.
Source prepare_source(const SplitSet& set, const Engine& engine, bool distil, const Cache& cache);

Source generate_source(const std::string& trait, std::size_t people, const Engine& engine,
                       const Cache& cache);

}  // namespace ipse::training
