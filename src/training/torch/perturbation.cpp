#include "training/torch/perturbation.hpp"

#include <ranges>

namespace ipse::training {

at::Tensor perturbed(const at::Tensor& inputs, const Adversarial& attack,
                     const Objective& objective) {
  const Shape axes(std::from_range, std::views::iota(1L, inputs.dim()));
  const at::Tensor least = inputs.amin(axes, true);
  const at::Tensor most = inputs.amax(axes, true);
  const at::Tensor reach = (most - least) * attack.budget * (at::rand_like(most) < attack.share);
  const at::Tensor low = at::maximum(inputs - reach, least);
  const at::Tensor high = at::minimum(inputs + reach, most);

  // Steps of this size can cross the whole box, and still settle.
  const at::Tensor stride = reach * (attack.steps == 1 ? 1 : 2.5 / attack.steps);
  at::Tensor moved = attack.steps == 1 ? inputs : at::lerp(low, high, at::rand_like(inputs));
  for (int step = 0; step < attack.steps; ++step) {
    const at::Tensor from = moved.detach().requires_grad_();
    objective(from).backward({}, std::nullopt, false, at::TensorList(from));
    moved = at::clamp(from.detach() + stride * from.grad().sign(), low, high);
  }
  return moved;
}

}  // namespace ipse::training
