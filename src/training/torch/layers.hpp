#pragma once

#include <string>

#include "training/torch/weights.hpp"

namespace ipse::training {

/// Layers whose weights are named for `owner`, and whose biases and normalisations for `trait`.
class Layers {
 public:
  enum class Cell : std::uint8_t { lstm, gru };
  /// Where a residual block's filters come from.
  enum class Filters : std::uint8_t { learned, quantum };

  Layers(Weights& weights, std::string owner, std::string trait)
      : weights_(weights), owner_(std::move(owner)), trait_(std::move(trait)) {}

  /// In one dimension or two, as `x` has.
  at::Tensor convolve(const std::string& name, const at::Tensor& x, std::int64_t channels,
                      std::int64_t size, std::int64_t stride = 1);
  /// The same of one channel of sound.
  at::Tensor convolve_wave(const std::string& name, const at::Tensor& x, std::int64_t channels,
                           std::int64_t size, std::int64_t stride);
  at::Tensor connect(const std::string& name, const at::Tensor& x, std::int64_t size);
  at::Tensor biased(const std::string& name, const at::Tensor& x);

  /// Over the batch. A network that was first trained with its examples apart has no statistics of
  /// batches, and normalises each example over itself.
  at::Tensor normalise(const std::string& name, const at::Tensor& x, double gain = 1);
  /// Each example over those of its axes.
  at::Tensor normalise_over(const Shape& axes, const std::string& name, const at::Tensor& x,
                            double gain = 1);
  [[nodiscard]] at::Tensor drop(const at::Tensor& x, double share) const;

  /// A convolution, a normalisation and a ReLU.
  at::Tensor layer(const std::string& name, const at::Tensor& x, std::int64_t channels,
                   std::int64_t size = 3, std::int64_t stride = 1);
  /// Halves a picture, then refines it in `depth` residual blocks.
  at::Tensor stage(const std::string& name, at::Tensor x, std::int64_t channels, int depth,
                   Filters filters = Filters::learned);

  /// Both ways through [steps, batch, channels], with `size` states in all.
  at::Tensor recur(Cell cell, const std::string& name, const at::Tensor& x, std::int64_t size);
  /// An LSTM beside a shortcut.
  at::Tensor recur(const std::string& name, const at::Tensor& x);

  at::Tensor embed(const at::Tensor& x);

 private:
  at::Tensor residual(const std::string& name, const at::Tensor& x, Filters filters);
  at::Tensor matrix(const std::string& name, const Shape& shape, const at::Tensor& x);
  /// A number for each channel of `x`.
  at::Tensor for_channels(const std::string& name, const at::Tensor& x, double initial);

  Weights& weights_;
  std::string owner_;
  std::string trait_;
};

}  // namespace ipse::training
