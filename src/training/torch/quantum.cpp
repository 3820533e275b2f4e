#include "training/torch/quantum.hpp"

#include <ATen/TracerMode.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numbers>
#include <vector>

namespace ipse::training {
namespace {

constexpr std::int64_t circuit_layers = 3;
constexpr std::int64_t mapping_width = 8;
constexpr std::int64_t qubits_at_once = 6;

std::int64_t states_of(std::int64_t qubits) {
  return static_cast<std::int64_t>(1ULL << static_cast<std::uint64_t>(qubits));
}

/// A constant, where `beside` is. Tables of every basis state would swell the exported file, so
/// each is put together from one of the high qubits and one of the low.
template <class Make>
at::Tensor table(const Shape& shape, const at::Tensor& beside, const Make& make) {
  using Value = decltype(make(0));
  std::vector<Value> values;
  for (std::uint64_t i = 0; i < element_count(shape); ++i) {
    values.push_back(make(i));
  }
  const at::tracer::impl::NoTracerDispatchMode untraced;
  return at::tensor(values, beside.options().dtype<Value>()).reshape(shape);
}

/// For each layer, the transposed Kronecker product of its turns of some qubits.
at::Tensor turns(const at::Tensor& angles, std::int64_t first, std::int64_t count) {
  const at::Tensor halves = (angles * 0.5).reshape({angles.size(0), angles.size(1), 1, 1, 1});
  const auto square = [&](std::array<float, 4> values) {
    return table({2, 1, 2}, angles, [&](std::uint64_t i) { return values[i]; });
  };
  const at::Tensor each =
      at::cos(halves) * square({1, 0, 0, 1}) + at::sin(halves) * square({0, 1, -1, 0});
  at::Tensor product = each.slice(1, first, first + 1);
  for (std::int64_t k = 1; k < count; ++k) {
    product = product.reshape({-1, states_of(k), 1, states_of(k), 1}) *
              each.slice(1, first + k, first + k + 1);
  }
  return product.reshape({-1, states_of(count), states_of(count)});
}

/// The chain leaves in each state the amplitude of that state's Gray code.
at::Tensor chain_sources(std::int64_t high, std::int64_t low, const at::Tensor& beside) {
  const auto gray = [](std::uint64_t state) {
    return static_cast<std::int64_t>(state ^ (state >> 1U));
  };
  const at::Tensor of_high =
      table({high / 2, 2, 1}, beside, [&](std::uint64_t i) { return gray(i) * low; });
  const at::Tensor of_low = table({2, low}, beside, [&](std::uint64_t i) { return gray(i) % low; });
  return (of_high + of_low).reshape({-1});
}

/// A column for each state of these qubits, with each bit as -1 or 1.
at::Tensor bits_of(std::int64_t qubits, const at::Tensor& beside) {
  const std::int64_t states = states_of(qubits);
  return table({qubits, states}, beside, [&](std::uint64_t i) {
    return ((i % states) >> (i / states)) % 2 == 0 ? -1.0F : 1.0F;
  });
}

}  // namespace

at::Tensor circuit_probabilities(const at::Tensor& angles) {
  const std::int64_t qubits = angles.size(1);
  const std::int64_t high = states_of(qubits / 2);
  const std::int64_t low = states_of(qubits - qubits / 2);
  std::vector<at::Tensor> groups;
  for (std::int64_t first = 0; first < qubits; first += qubits_at_once) {
    groups.push_back(turns(angles, first, std::min(qubits_at_once, qubits - first)));
  }
  const at::Tensor sources = chain_sources(high, low, angles);

  const auto only_first = [](std::uint64_t i) { return i == 0 ? 1.0F : 0.0F; };
  at::Tensor state = table({high, 1}, angles, only_first) * table({low}, angles, only_first);
  for (std::int64_t layer = 0; layer < angles.size(0); ++layer) {
    // Each group of qubits is turned and goes to the back, so all end where they began.
    for (const at::Tensor& group : groups) {
      const std::int64_t size = group.size(1);
      const at::Tensor turn = group.slice(0, layer, layer + 1).reshape({size, size});
      state = state.reshape({size, -1}).permute({1, 0}).matmul(turn);
    }
    state = state.reshape({-1}).index_select(0, sources);
  }
  return state * state;
}

at::Tensor quantum_weights(Weights& weights, const std::string& name, const Shape& shape) {
  const auto count = static_cast<std::int64_t>(element_count(shape));
  const auto qubits = static_cast<std::int64_t>(std::bit_width(element_count(shape) - 1));
  const auto learned = [&](const char* part, const Shape& size, double deviation) {
    const auto numbers = static_cast<std::int64_t>(element_count(size));
    return weights.parameter(name + "/" + part, {numbers}, deviation).reshape(size);
  };
  const at::Tensor probabilities =
      circuit_probabilities(learned("angles", {circuit_layers, qubits}, std::numbers::pi));
  const at::Tensor relative = probabilities * static_cast<double>(states_of(qubits));

  const auto by_bits = [&](const char* part, std::int64_t some) {
    return learned(part, {mapping_width, some}, 0.1).matmul(bits_of(some, probabilities));
  };
  const at::Tensor of_bits =
      by_bits("high bits", qubits / 2).reshape({mapping_width, -1, 1}) +
      by_bits("low bits", qubits - qubits / 2).reshape({mapping_width, 1, -1});
  const at::Tensor hidden =
      at::tanh(of_bits.reshape({mapping_width, -1}).slice(1, 0, count) +
               learned("probability", {mapping_width, 1}, 2) * relative.slice(0, 0, count) +
               learned("bias", {mapping_width, 1}, 0.5));
  const at::Tensor mapped = learned("output", {1, mapping_width}, 1).matmul(hidden);
  const at::Tensor centred = mapped - mapped.mean(1, true);
  return (centred / at::sqrt((centred * centred).mean(1, true) + 1e-8)).reshape(shape);
}

}  // namespace ipse::training
