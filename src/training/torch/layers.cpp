#include "training/torch/layers.hpp"

#include <ATen/core/grad_mode.h>

#include <cmath>
#include <format>
#include <ranges>

#include "modalities/trunk_sizes.hpp"
#include "training/torch/quantum.hpp"

namespace ipse::training {
namespace {

at::Tensor like(const at::Tensor& value, const at::Tensor& x) {
  return value.scalar_type() == x.scalar_type() ? value : value.to(x.scalar_type());
}

/// That of weights which keep their input's size.
double deviation_for(const Shape& shape) {
  return std::sqrt(static_cast<double>(shape[0]) / static_cast<double>(element_count(shape)));
}

at::Tensor filtered(const at::Tensor& x, const at::Tensor& filters, std::int64_t stride) {
  const auto each_way = [&](std::int64_t value) { return Shape(x.dim() - 2, value); };
  return at::convolution(x, filters, {}, each_way(stride),
                         each_way((filters.size(2) - stride + 1) / 2), each_way(1), false,
                         each_way(0), 1);
}

}  // namespace

at::Tensor Layers::convolve(const std::string& name, const at::Tensor& x, std::int64_t channels,
                            std::int64_t size, std::int64_t stride) {
  Shape shape{channels, x.size(1)};
  shape.resize(x.dim(), size);
  return filtered(x, matrix(name, shape, x), stride);
}

at::Tensor Layers::convolve_wave(const std::string& name, const at::Tensor& x,
                                 std::int64_t channels, std::int64_t size, std::int64_t stride) {
  // Kept as a matrix, which the optimiser moves as a whole.
  return filtered(x, matrix(name, {channels, size}, x).reshape({channels, 1, size}), stride);
}

at::Tensor Layers::connect(const std::string& name, const at::Tensor& x, std::int64_t size) {
  return at::linear(x, matrix(name, {size, x.size(1)}, x));
}

at::Tensor Layers::biased(const std::string& name, const at::Tensor& x) {
  return x + for_channels(name + "/bias", x, 0);
}

at::Tensor Layers::normalise(const std::string& name, const at::Tensor& x, double gain) {
  const std::string path = std::format("{}/{}/", trait_, name);
  const bool is_new = !weights_.values.contains(path + "gain");
  if (is_new ? weights_.examples_apart : !weights_.values.contains(path + "mean")) {
    return normalise_over({std::from_range, std::views::iota(1L, x.dim())}, name, x, gain);
  }
  const std::int64_t size = x.size(1);
  return at::batch_norm(x, weights_.parameter(path + "gain", {size}, 0, gain),
                        weights_.parameter(path + "bias", {size}, 0),
                        weights_.statistic(path + "mean", size, 0),
                        weights_.statistic(path + "variance", size, 1),
                        weights_.training && !weights_.examples_apart, 0.05, 1e-5, true);
}

at::Tensor Layers::normalise_over(const Shape& axes, const std::string& name, const at::Tensor& x,
                                  double gain) {
  const at::Tensor centred = x - x.mean(axes, true);
  const at::Tensor spread = at::sqrt((centred * centred).mean(axes, true) + 1e-5);
  return biased(name, centred / spread * for_channels(name + "/gain", x, gain));
}

at::Tensor Layers::drop(const at::Tensor& x, double share) const {
  return weights_.training ? at::dropout(x, share, true) : x;
}

at::Tensor Layers::layer(const std::string& name, const at::Tensor& x, std::int64_t channels,
                         std::int64_t size, std::int64_t stride) {
  return at::relu(normalise(name, convolve(name, x, channels, size, stride)));
}

at::Tensor Layers::stage(const std::string& name, at::Tensor x, std::int64_t channels, int depth,
                         Filters filters) {
  x = layer(name, x, channels, 3, 2);
  for (int k = 0; k < depth; ++k) {
    x = residual(std::format("{}.{}", name, k), x, filters);
  }
  return x;
}

at::Tensor Layers::recur(Cell cell, const std::string& name, const at::Tensor& x,
                         std::int64_t size) {
  const std::int64_t hidden = size / 2;
  const std::int64_t rows = hidden * (cell == Cell::lstm ? 4 : 3);
  std::vector<at::Tensor> parts;
  for (const char* way : {"forwards", "backwards"}) {
    const std::string path = std::format("{}/{}/", name, way);
    parts.push_back(matrix(path + "input", {rows, x.size(2)}, x));
    parts.push_back(matrix(path + "state", {rows, hidden}, x));
    for (const char* bias : {"input bias", "state bias"}) {
      parts.push_back(like(weights_.parameter(trait_ + "/" + path + bias, {rows}, 0), x));
    }
  }
  const at::Tensor rest = at::zeros({2, x.size(1), hidden}, x.options());
  const bool learning = at::GradMode::is_enabled();
  if (cell == Cell::gru) {
    return std::get<0>(at::gru(x, rest, parts, true, 1, 0, learning, true, /*batch_first=*/false));
  }
  return std::get<0>(
      at::lstm(x, {rest, rest}, parts, true, 1, 0, learning, true, /*batch_first=*/false));
}

at::Tensor Layers::recur(const std::string& name, const at::Tensor& x) {
  return x + recur(Cell::lstm, name, x, x.size(2));
}

at::Tensor Layers::embed(const at::Tensor& x) {
  return normalise("embedding", connect("embedding", x, embedding_size));
}

at::Tensor Layers::residual(const std::string& name, const at::Tensor& x, Filters filters) {
  const Shape shape{x.size(1), x.size(1), 3, 3};
  const auto convolved = [&](const std::string& part, const at::Tensor& input) {
    if (filters == Filters::learned) return convolve(part, input, shape[0], 3);
    const at::Tensor generated = quantum_weights(weights_, owner_ + "/" + part, shape);
    return filtered(input, like(generated * deviation_for(shape), x), 1);
  };
  const at::Tensor inner = at::relu(normalise(name + "a", convolved(name + "a", x)));
  return at::relu(x + normalise(name + "b", convolved(name + "b", inner), 0.3));
}

at::Tensor Layers::matrix(const std::string& name, const Shape& shape, const at::Tensor& x) {
  return like(weights_.parameter(owner_ + "/" + name, shape, deviation_for(shape)), x);
}

at::Tensor Layers::for_channels(const std::string& name, const at::Tensor& x, double initial) {
  Shape shape(x.dim() - 1, 1);
  shape[0] = x.size(1);
  return like(weights_.parameter(trait_ + "/" + name, {shape[0]}, 0, initial), x).reshape(shape);
}

}  // namespace ipse::training
