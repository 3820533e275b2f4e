#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "auth/engine.hpp"
#include "evaluation/dataset.hpp"
#include "fusion/fitting.hpp"
#include "fusion/projection_fitting.hpp"
#include "modalities/embedding.hpp"

namespace ipse {

/// One trait of one data set, encoded as it is and as `Trait::spoil` leaves it, for calibration.
class Corpus {
 public:
  Corpus(const Engine& engine, std::vector<Entry> entries, const Options& options);

  /// How many people have at least this many usable genuine samples.
  [[nodiscard]] std::size_t people_with(std::size_t samples) const;

  /// Seeded draws of trials with this many references: clean against clean, and for each way of
  /// spoiling, clean against spoiled and spoiled against spoiled.
  [[nodiscard]] std::vector<TrialGroup> trials(const TraitEncoder& encoder, std::size_t references,
                                               const Options& options) const;

  [[nodiscard]] EmbeddingSet embeddings(const EmbeddingEncoder& encoder) const;

 private:
  using Templates = std::vector<std::optional<Template>>;  ///< One for each entry.
  struct Subject {
    std::vector<std::size_t> genuine;
    std::vector<std::size_t> forgeries;
    bool has_several_sessions = false;
  };
  class Draw;

  void spoil(const Engine& engine, const Options& options);

  std::vector<Entry> entries_;
  std::vector<Subject> subjects_;
  Templates clean_;
  std::map<std::string, Templates> spoiled_;
};

}  // namespace ipse
