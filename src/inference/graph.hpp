#pragma once

#include <map>
#include <string>
#include <variant>
#include <vector>

#include "inference/tensor.hpp"

namespace ipse {

using Attribute = std::variant<std::int64_t, float, std::string, Shape>;
using Attributes = std::map<std::string, Attribute>;

struct Node {
  std::string op;  ///< ONNX Runtime's own operators begin with "com.microsoft.".
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  Attributes attributes;

  template <class T>
  [[nodiscard]] T attribute(const std::string& name, T otherwise) const {
    const auto found = attributes.find(name);
    return found == attributes.end() ? otherwise : std::get<T>(found->second);
  }
};

/// As much of an ONNX model as rewriting one needs. Inputs and outputs have no fixed shapes.
struct Graph {
  struct Input {
    std::string name;
    ElementType type;
  };

  std::int64_t opset = 13;
  std::vector<Input> inputs;
  std::vector<std::string> outputs;  ///< All of floats.
  std::vector<Node> nodes;           ///< Each after those that feed it.
  std::map<std::string, Tensor> constants;
  std::map<std::string, std::string> metadata;
  std::string prefix = "ipse/";  ///< Of the names made here; no source model has it.

  // Each adds something, and returns the name of its value.
  std::string input(std::string name, ElementType type);
  std::string constant(Tensor tensor);
  std::string list(const Shape& integers);
  std::string node(std::string op, std::vector<std::string> from, Attributes attributes = {});

  /// Throws if there is no such constant.
  [[nodiscard]] const Tensor& constant_named(const std::string& name) const;

 private:
  std::string fresh_name();

  std::size_t names_made_ = 0;
};

/// `Constant` nodes, and `Identity` nodes of constants, become constants.
Graph parse_onnx(ByteView file);

/// Constants that no node reads are left out.
std::string serialise_onnx(const Graph& graph);

}  // namespace ipse
