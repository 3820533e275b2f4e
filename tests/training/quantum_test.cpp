#include "training/torch/quantum.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "support/support.hpp"

namespace ipse::test {
namespace {

using namespace training;

/// Gate by gate, as in a textbook.
std::vector<double> simulated(const at::Tensor& angles) {
  const auto qubits = static_cast<std::size_t>(angles.size(1));
  std::vector<double> state(1UZ << qubits);
  state[0] = 1;
  for (std::int64_t layer = 0; layer < angles.size(0); ++layer) {
    for (std::size_t qubit = 0; qubit < qubits; ++qubit) {
      const std::size_t bit = state.size() >> (qubit + 1);
      const double half = angles[layer][static_cast<std::int64_t>(qubit)].item<double>() / 2;
      for (std::size_t i = 0; i < state.size(); ++i) {
        if ((i & bit) != 0) continue;
        const double zero = state[i];
        state[i] = std::cos(half) * zero - std::sin(half) * state[i | bit];
        state[i | bit] = std::sin(half) * zero + std::cos(half) * state[i | bit];
      }
    }
    for (std::size_t control = state.size() / 2; control > 1; control /= 2) {
      for (std::size_t i = 0; i < state.size(); ++i) {
        if ((i & control) != 0 && (i & control / 2) == 0) {
          std::swap(state[i], state[i | control / 2]);
        }
      }
    }
  }
  for (double& amplitude : state) {
    amplitude *= amplitude;
  }
  return state;
}

TEST(QuantumCircuit, GivesTheProbabilitiesOfItsGatesOneByOne) {
  for (const std::int64_t qubits : {2, 3, 6, 7, 13}) {
    const at::Tensor angles = Weights{}.parameter("angles", {3, qubits}, 2).detach();
    const at::Tensor probabilities = circuit_probabilities(angles).to(at::kDouble);
    EXPECT_LT((probabilities - at::tensor(simulated(angles))).abs().sum().item<double>(), 1e-5)
        << qubits;
  }
}

TEST(QuantumCircuit, AutogradAgreesWithTheParameterShiftRule) {
  Weights weights;
  const at::Tensor angles = weights.parameter("angles", {3, 8}, 2);
  const at::Tensor observable = weights.parameter("observable", {256}, 1).detach();
  const auto expectation = [&](const at::Tensor& at) {
    return circuit_probabilities(at).dot(observable);
  };
  expectation(angles).backward();
  EXPECT_GT(angles.grad().abs().mean().item<double>(), 0.01);
  for (std::int64_t k = 0; k < angles.numel(); ++k) {
    const at::Tensor shift = (at::eye(angles.numel())[k] * std::numbers::pi / 2).view_as(angles);
    const at::Tensor by_rule = (expectation(angles + shift) - expectation(angles - shift)) / 2;
    EXPECT_NEAR(angles.grad().flatten()[k].item<double>(), by_rule.item<double>(), 1e-5) << k;
  }
}

TEST(QuantumCircuit, AFewHundredNumbersGiveAFiltersWeightsAndAllLearn) {
  Weights weights;
  const at::Tensor filters = quantum_weights(weights, "block", {64, 64, 3, 3});
  EXPECT_NEAR(filters.std().item<double>(), 1, 0.01);
  (filters * Weights{}.parameter("slope", {64, 64, 3, 3}, 1).detach()).sum().backward();
  std::int64_t learned = 0;
  for (const auto& [name, value] : weights.values) {
    EXPECT_GT(value.grad().norm().item<double>(), 0) << name;
    learned += value.numel();
  }
  EXPECT_LT(learned, 300);
}

}  // namespace
}  // namespace ipse::test
