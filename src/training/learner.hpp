#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/digest.hpp"
#include "inference/tensor.hpp"
#include "protection/symmetric.hpp"
#include "training/recipe.hpp"

namespace ipse::training {

/// All that the networks need to know of a trait.
struct Head {
  std::string trait;
  bool sequence = false;
  Shape input;
  int stride = 2;
  Shape grid;  ///< Rows and columns.
  int local_size = 0;

  static Head of(const std::string& trait, const Viewer& viewer);
};

/// All that its network needs to know of a spoof check.
struct Detector {
  std::string job;
  Shape input;
  bool hears = false;  ///< Its input is a spectrogram.
};

inline constexpr std::int64_t no_class = -100;  ///< As LibTorch marks a row to ignore.

/// Person by person: the recipe's number of genuine samples, then its number of forgeries.
struct Batch {
  Tensor inputs;
  Tensor targets;  ///< A teacher's embeddings, or zeros where there is none. For a detector, 1 an
                   ///< attack.
  Shape labels{};  ///< Each row's person, among `classes`. A forgery has `no_class`.
  std::int64_t classes = 0;
};

/// A head's inputs, row by row.
struct Pairs {
  Tensor references;
  Tensor probes;
  bool genuine = false;
};

/// Pictures for the face finder, and for each cell what it should say and how much that matters.
struct Scenes {
  Tensor pictures;
  Tensor targets;  ///< In the finder's channels; the first holds 1 for a face and 0 for none.
  Tensor weights;  ///< Two channels: of saying whether there is a face, and of saying where.
};

/// The weights under training. This is the only door to LibTorch. A network's weights are made when
/// it first runs, each seeded by its name, so they do not depend on which other traits there are.
class Learner {
 public:
  Learner(const Recipe& recipe, unsigned threads);
  ~Learner();

  /// "cuda" or "cpu", and the precision.
  [[nodiscard]] std::string device() const;

  /// For dropout and attacks. Under DP-SGD a secret seed is taken instead.
  void reseed(std::uint64_t seed);

  // Each adds to the gradients, and returns the loss. Under DP-SGD that is a secret, so it is NaN.
  double learn(const Head& head, const Batch& batch);
  double learn(const Detector& detector, const Batch& batch);
  double learn(const Scenes& scenes);
  /// Follows the gradients, and clears them.
  void step(double learning_rate);

  /// Of each pair, once the attack has moved the probe the wrong way.
  [[nodiscard]] std::vector<float> cosines(const Head& head, const Pairs& pairs,
                                           const Adversarial& attack);

  // Each gives an ONNX file.
  [[nodiscard]] std::string export_head(const Head& head);
  [[nodiscard]] std::string export_finder();
  [[nodiscard]] std::string export_detector(const Detector& detector);
  /// Takes the weights of a file that one of those gave.
  void start_from(ByteView onnx);
  /// How many of the head's weights there are already, as a share.
  [[nodiscard]] double share_known(const Head& head) const;

  /// The weights and the optimiser's state, exactly.
  void save(ByteWriter& writer) const;
  void restore(ByteReader& reader);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The same for a name on every machine.
inline std::uint64_t seed_of(std::string_view name) {
  const Digest digest = sha256(bytes_of(name));
  return ByteReader(digest, ErrorCode::internal).read<std::uint64_t>();
}

inline std::uint64_t secret_seed() {
  return ByteReader(random_bytes(sizeof(std::uint64_t)), ErrorCode::internal).read<std::uint64_t>();
}

}  // namespace ipse::training
