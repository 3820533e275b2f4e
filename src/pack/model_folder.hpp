#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "inference/graph.hpp"
#include "inference/network.hpp"
#include "ipse/options.hpp"
#include "pack/catalogue.hpp"

namespace ipse {

/// How a published model is made fit to run.
struct ModelRecipe {
  std::string_view name;  ///< In the catalogue.
  int revision;           ///< Raise it whenever `prepare` gives another graph.
  Graph (*prepare)(Graph published);
  /// Runs a `test_pattern`. The result must begin with the catalogue's answer.
  Tensor (*question)(const Network& prepared);
};

/// Smooth, fixed and generated: `centre` plus up to `amplitude`.
Tensor test_pattern(const Shape& shape, float centre, float amplitude);

/// The folder of downloaded models. Cheap to copy; one object serves many threads.
class ModelFolder {
 public:
  explicit ModelFolder(const Options& options);

  [[nodiscard]] std::filesystem::path file_of(const CatalogueEntry& entry) const;

  /// Downloads the model if it is missing. A model is known by what it computes, not by its
  /// checksum, so another export of the same weights will do. Once prepared and checked, it is
  /// kept under prepared/ if the folder can be written to.
  [[nodiscard]] Network load(const ModelRecipe& recipe) const;

 private:
  void fetch_if_missing(const CatalogueEntry& entry) const;

  std::filesystem::path given_;
  Progress progress_;
};

}  // namespace ipse
