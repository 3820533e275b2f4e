#pragma once

#include <string>

#include "training/torch/weights.hpp"

/// QBioFusionNet's section 4.4.2, simulated exactly.
namespace ipse::training {

/// From all qubits 0, each row of `angles` turns every qubit about y, and is followed by a chain of
/// CNOTs, each qubit controlling the next. Gives the probability of each basis state, whose first
/// qubit is its highest bit. It takes two qubits or more.
at::Tensor circuit_probabilities(const at::Tensor& angles);

/// Weights of mean 0 and deviation 1, from a circuit with a basis state for each. A small network
/// maps a state's bits and its probability to the weight. Only it and the angles are learned.
at::Tensor quantum_weights(Weights& weights, const std::string& name, const Shape& shape);

}  // namespace ipse::training
