#pragma once

#include <vector>

#include "modalities/viewer.hpp"
#include "training/learner.hpp"
#include "training/sources.hpp"

namespace ipse::training {

/// Draws one trait's batches from the training people of its sources, and augments them.
class BatchDrawer {
 public:
  /// The sources must outlive it.
  BatchDrawer(const Viewer& viewer, TraitRecipe recipe, const std::vector<Source>& sources,
              unsigned threads);

  [[nodiscard]] std::size_t people() const { return people_.size(); }
  /// Genuine ones.
  [[nodiscard]] std::size_t samples() const { return samples_; }

  /// The recipe's number of people, and of samples of each.
  [[nodiscard]] Batch of_people(Random& random) const;
  /// Each genuine sample with this chance, by secret draws, and mixed with no other. May be empty.
  [[nodiscard]] Batch of_lone_samples(double chance) const;

 private:
  /// Draws indices in proportion to their weights.
  class Lottery {
   public:
    void add(double weight) { ends_.push_back(total() + weight); }
    [[nodiscard]] std::size_t draw(Random& random) const;
    [[nodiscard]] double total() const { return ends_.empty() ? 0 : ends_.back(); }

   private:
    std::vector<double> ends_;
  };
  struct Person {
    const Source* source;
    const Subject* subject;
  };
  struct Pick {
    std::size_t person;
    std::uint64_t seed;
    std::optional<std::size_t> lone_sample{};
  };

  [[nodiscard]] std::vector<Pick> pick_people(Random& random) const;
  [[nodiscard]] std::vector<Example> varied_examples(const Pick& pick) const;
  [[nodiscard]] Batch batch_of(const std::vector<Pick>& picks, std::size_t each) const;

  const Viewer& viewer_;
  TraitRecipe recipe_;
  unsigned threads_;
  std::vector<Person> people_;
  std::size_t samples_ = 0;
  Lottery of_sources_;
  std::vector<std::pair<std::size_t, Lottery>> of_people_;  ///< With each source's first person.
};

}  // namespace ipse::training
