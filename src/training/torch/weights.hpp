#pragma once

#include <ATen/ATen.h>

#include <cstdint>
#include <map>
#include <string>

#include "inference/tensor.hpp"

namespace ipse::training {

using NamedTensors = std::map<std::string, at::Tensor>;

/// Named tensors, each made on first use.
struct Weights {
  std::uint64_t seed = 0;
  at::Device device = at::kCPU;
  bool training = true;
  bool examples_apart = false;  ///< Nothing of one example may reach another, as in DP-SGD.
  NamedTensors values{};

  /// Learned. It starts as noise of this deviation about `mean`.
  at::Tensor parameter(const std::string& name, const Shape& shape, double deviation,
                       double mean = 0);
  /// Not learned by gradient: a running mean or variance.
  at::Tensor statistic(const std::string& name, std::int64_t size, double initial);
};

/// Copies of floats, or of half floats.
at::Tensor to_torch(const Tensor& tensor);
Tensor from_torch(const at::Tensor& tensor);

}  // namespace ipse::training
