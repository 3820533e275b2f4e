#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/digest.hpp"
#include "training/train.hpp"

namespace ipse::training {

/// The steps of a run, and the checkpoint that lets it be cut short at any point. Each step draws a
/// batch of every lesson, from the seed and the step's number alone, and follows their summed loss.
class Loop {
 public:
  /// Takes up the checkpoint if there is one. Throws if it is of a run with another `identity`.
  Loop(const Request& request, Learner& learner, std::filesystem::path checkpoint,
       const Digest& identity);

  [[nodiscard]] int steps_done() const { return step_; }

  /// To the recipe's last step. Returns every epoch's figures.
  std::vector<Epoch> run(const Lessons& lessons);

 private:
  void restore();
  void save() const;
  void end_epoch(const Lessons& lessons);

  const Request& request_;
  Learner& learner_;
  std::filesystem::path checkpoint_;
  Digest identity_;
  int step_ = 0;
  std::vector<Epoch> epochs_{1};  ///< The last is the one under way.
};

}  // namespace ipse::training
