#pragma once

#include <memory>
#include <vector>

#include "inference/tensor.hpp"

namespace ipse {

/// An ONNX model, ready to run. Many threads may run it at once; each run stays on its caller's
/// thread, so results never depend on a thread count.
class Network {
 public:
  explicit Network(ByteView onnx);

  /// Inputs and outputs are in the model's order. Throws if an output is not finite.
  [[nodiscard]] std::vector<Tensor> run(std::vector<Tensor> inputs) const;
  [[nodiscard]] std::vector<Tensor> run(Tensor input) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace ipse
