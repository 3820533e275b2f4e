#include "training/torch/private_gradient.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>
#include <utility>

#include "protection/symmetric.hpp"

namespace ipse::training {
namespace {

using Tensors = std::vector<at::Tensor>;

/// Standard normal, from the system's generator.
at::Tensor secret_noise(const at::Tensor& like) {
  SecretBytes bits = random_bytes(like.numel() * sizeof(std::int32_t));
  const at::Tensor uniform =
      (at::from_blob(bits.data(), like.sizes(), at::kInt).to(at::kDouble) + 0.5) * 0x1p-31;
  return (at::erfinv(uniform) * std::numbers::sqrt2).to(like.options());
}

Tensors take_gradients(const Tensors& weights) {
  Tensors taken;
  for (const at::Tensor& weight : weights) {
    taken.push_back(std::exchange(weight.mutable_grad(), {}));
  }
  return taken;
}

}  // namespace

void add_private_gradient(NamedTensors& weights, const DpSgd& settings, const at::Tensor& blank,
                          std::int64_t examples,
                          const std::function<at::Tensor(std::int64_t example)>& loss_of) {
  const Tensors all(std::from_range, weights | std::views::values);
  const Tensors earlier = take_gradients(all);
  blank.backward();
  Tensors reached = all;
  std::erase_if(reached, [](const at::Tensor& weight) { return !weight.grad().defined(); });

  Tensors sums = take_gradients(reached);
  for (at::Tensor& sum : sums) {
    sum = secret_noise(sum) * (settings.noise * settings.clip);
  }
  for (std::int64_t example = 0; example < examples; ++example) {
    loss_of(example).backward();
    const Tensors gradients = take_gradients(reached);
    double squares = 0;
    for (const at::Tensor& gradient : gradients) {
      squares += at::dot(gradient.flatten(), gradient.flatten()).item<double>();
    }
    if (!std::isfinite(squares)) continue;  // An error would tell of this example.
    at::_foreach_add_(sums, gradients, settings.clip / std::max(std::sqrt(squares), settings.clip));
  }

  for (const auto& [weight, sum] : std::views::zip(reached, sums)) {
    weight.mutable_grad() = sum / settings.batch;  // The true number of examples is a secret too.
  }
  for (const auto& [weight, gradient] : std::views::zip(all, earlier)) {
    if (!gradient.defined()) continue;
    weight.mutable_grad() = weight.grad().defined() ? weight.grad() + gradient : gradient;
  }
}

}  // namespace ipse::training
