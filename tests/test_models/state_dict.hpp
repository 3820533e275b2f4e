#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "inference/tensor.hpp"

namespace ipse::test_models {

/// The float tensors of a PyTorch state dict, from its unzipped folder. It reads only the pickle
/// opcodes that such a file has, and runs nothing.
std::map<std::string, Tensor> read_state_dict(const std::filesystem::path& folder);

}  // namespace ipse::test_models
