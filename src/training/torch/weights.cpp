#include "training/torch/weights.hpp"

#include "core/random.hpp"
#include "training/learner.hpp"

namespace ipse::training {

at::Tensor Weights::parameter(const std::string& name, const Shape& shape, double deviation,
                              double mean) {
  at::Tensor& value = values[name];
  if (!value.defined()) {
    Random random(seed ^ seed_of(name));
    Tensor noise = Tensor::zeros<float>(shape);
    for (float& number : noise.values<float>()) {
      number = static_cast<float>(random.normal(mean, deviation));
    }
    value = to_torch(noise).to(device);
  }
  if (value.sizes() != shape) fail(ErrorCode::model, "the weights {} have another shape", name);
  return value.requires_grad() ? value : value.requires_grad_();
}

at::Tensor Weights::statistic(const std::string& name, std::int64_t size, double initial) {
  at::Tensor& value = values[name];
  if (!value.defined()) value = at::full({size}, initial, at::device(device).dtype(at::kFloat));
  return value;
}

at::Tensor to_torch(const Tensor& tensor) {
  at::Tensor result =
      at::empty(tensor.shape, tensor.type == ElementType::float16 ? at::kHalf : at::kFloat);
  if (result.nbytes() != tensor.bytes.size()) fail(ErrorCode::model, "a tensor has the wrong size");
  std::ranges::copy(tensor.bytes, static_cast<std::uint8_t*>(result.data_ptr()));
  return result;
}

Tensor from_torch(const at::Tensor& tensor) {
  const at::Tensor plain = tensor.detach().cpu().contiguous();
  const ByteView bytes(static_cast<const std::uint8_t*>(plain.data_ptr()), plain.nbytes());
  return {plain.scalar_type() == at::kHalf ? ElementType::float16 : ElementType::float32,
          plain.sizes().vec(),
          {std::from_range, bytes}};
}

}  // namespace ipse::training
