#include "training/torch/optimiser.hpp"

#include <ATen/core/grad_mode.h>

#include <algorithm>
#include <cmath>

namespace ipse::training {
namespace {

constexpr double momentum = 0.9;
constexpr double square_momentum = 0.99;

/// Newton and Schulz's iteration brings every singular value near 1.
at::Tensor orthogonalised(const at::Tensor& matrix, at::ScalarType precision) {
  if (matrix.size(0) > matrix.size(1)) return orthogonalised(matrix.t(), precision).t();
  at::Tensor x = (matrix / (matrix.norm() + 1e-12)).to(precision).contiguous();
  for (int round = 0; round < 4; ++round) {
    const at::Tensor gram = x.mm(x.t());
    x = at::addmm(x, at::addmm(gram, gram, gram, -4.775, 2.0315), x, 3.4445);
  }
  return x.to(at::kFloat);
}

}  // namespace

void Optimiser::step(NamedTensors& weights, double learning_rate) {
  const at::NoGradGuard no_gradients;
  for (auto& [name, weight] : weights) {
    const at::Tensor gradient = weight.grad();
    if (!gradient.defined()) continue;
    const auto kept = [&](const std::string& key, at::IntArrayRef shape) {
      at::Tensor& value = state[key];
      if (!value.defined()) value = at::zeros(shape, gradient.options());
      return value;
    };
    const at::Tensor mean = kept(name + " mean", weight.sizes()).lerp_(gradient, 1 - momentum);
    if (weight.dim() > 1 && weight.size(1) > 1) {
      const at::Tensor ahead = gradient.lerp(mean, momentum).flatten(1);
      // This gives a step the size of one of Adam's.
      const double size = 0.2 * std::sqrt(std::max(ahead.size(0), ahead.size(1)));
      weight.mul_(1 - learning_rate * weight_decay)
          .add_(orthogonalised(ahead, precision).reshape_as(weight), -learning_rate * size);
    } else {
      const at::Tensor squares =
          kept(name + " squares", weight.sizes()).lerp_(gradient.square(), 1 - square_momentum);
      const auto steps = kept(name + " steps", {}).add_(1).item<double>();
      const double unbiasing =
          std::sqrt(1 - std::pow(square_momentum, steps)) / (1 - std::pow(momentum, steps));
      weight.addcdiv_(mean, squares.sqrt() + 1e-8, -learning_rate * unbiasing);
    }
    weight.mutable_grad().reset();
  }
}

}  // namespace ipse::training
