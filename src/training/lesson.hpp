#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/random.hpp"
#include "training/learner.hpp"

namespace ipse::training {

/// Shares from 0 to 1, on people who are held out.
struct Marks {
  double error = 0;  ///< An equal error rate; or the share of faces that a finder gets wrong.
  std::optional<double> forgery_error{};
};

/// What a card says of one source.
struct SourceSummary {
  std::string name;
  std::size_t people = 0;
  std::size_t samples = 0;
  std::size_t held_out = 0;  ///< Further people.
  std::size_t unusable = 0;
};

/// One network's part in a run: a trait's head on its trunk, the face finder, or a spoof detector.
class Lesson {
 public:
  virtual ~Lesson() = default;

  [[nodiscard]] virtual std::string job() const = 0;
  [[nodiscard]] virtual std::vector<SourceSummary> sources() const = 0;
  /// What the whole run spends, under DP-SGD.
  [[nodiscard]] virtual std::optional<double> epsilon() const { return std::nullopt; }

  /// Draws a batch, adds its gradients, and returns its loss.
  virtual double teach(Learner& learner, Random& random) const = 0;
  [[nodiscard]] virtual std::string to_onnx(Learner& learner) const = 0;
  /// Runs the exported network, as verifying will.
  [[nodiscard]] virtual Marks examine(const std::string& onnx) const = 0;
};

}  // namespace ipse::training
