#include <onnx/onnx_pb.h>

#include <set>

#include "inference/graph.hpp"

namespace ipse {
namespace {

constexpr std::string_view runtime_domain = "com.microsoft";

template <class T, class Repeated>
Tensor tensor_from(Shape shape, const Repeated& values) {
  return Tensor::of(std::move(shape), std::vector<T>(values.begin(), values.end()));
}

Tensor parse_tensor(const onnx::TensorProto& proto) {
  Shape shape(proto.dims().begin(), proto.dims().end());
  const auto type = static_cast<ElementType>(proto.data_type());
  if (proto.has_raw_data()) {
    return {type, std::move(shape), SecretBytes(std::from_range, bytes_of(proto.raw_data()))};
  }
  if (type == ElementType::float32) return tensor_from<float>(shape, proto.float_data());
  if (type == ElementType::int64) return tensor_from<std::int64_t>(shape, proto.int64_data());
  if (type == ElementType::int8) return tensor_from<std::int8_t>(shape, proto.int32_data());
  if (type == ElementType::uint8) return tensor_from<std::uint8_t>(shape, proto.int32_data());
  return tensor_from<std::int32_t>(shape, proto.int32_data());
}

Node parse_node(const onnx::NodeProto& proto) {
  Node node{.op = proto.domain().empty() ? proto.op_type() : proto.domain() + "." + proto.op_type(),
            .inputs = {proto.input().begin(), proto.input().end()},
            .outputs = {proto.output().begin(), proto.output().end()},
            .attributes = {}};
  for (const onnx::AttributeProto& given : proto.attribute()) {
    if (given.type() == onnx::AttributeProto::INT) node.attributes[given.name()] = given.i();
    if (given.type() == onnx::AttributeProto::FLOAT) node.attributes[given.name()] = given.f();
    if (given.type() == onnx::AttributeProto::STRING) node.attributes[given.name()] = given.s();
    if (given.type() == onnx::AttributeProto::INTS) {
      node.attributes[given.name()] = Shape(given.ints().begin(), given.ints().end());
    }
  }
  return node;
}

void write_attribute(const Attribute& value, onnx::AttributeProto& proto) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    proto.set_type(onnx::AttributeProto::INT);
    proto.set_i(*integer);
  } else if (const auto* real = std::get_if<float>(&value)) {
    proto.set_type(onnx::AttributeProto::FLOAT);
    proto.set_f(*real);
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    proto.set_type(onnx::AttributeProto::STRING);
    proto.set_s(*text);
  } else {
    proto.set_type(onnx::AttributeProto::INTS);
    for (const std::int64_t element : std::get<Shape>(value)) {
      proto.add_ints(element);
    }
  }
}

void write_node(const Node& node, onnx::NodeProto& proto) {
  const bool of_runtime = node.op.starts_with(runtime_domain);
  if (of_runtime) proto.set_domain(runtime_domain);
  proto.set_op_type(node.op.substr(of_runtime ? runtime_domain.size() + 1 : 0));
  for (const std::string& name : node.inputs) {
    proto.add_input(name);
  }
  for (const std::string& name : node.outputs) {
    proto.add_output(name);
  }
  for (const auto& [name, value] : node.attributes) {
    onnx::AttributeProto& attribute = *proto.add_attribute();
    attribute.set_name(name);
    write_attribute(value, attribute);
  }
}

void write_tensor(const std::string& name, const Tensor& tensor, onnx::TensorProto& proto) {
  proto.set_name(name);
  proto.set_data_type(static_cast<int>(tensor.type));
  for (const std::int64_t size : tensor.shape) {
    proto.add_dims(size);
  }
  proto.set_raw_data(as_text(tensor.bytes));
}

void write_value(const std::string& name, ElementType type, onnx::ValueInfoProto& proto) {
  proto.set_name(name);
  proto.mutable_type()->mutable_tensor_type()->set_elem_type(static_cast<int>(type));
}

}  // namespace

Graph parse_onnx(ByteView file) {
  onnx::ModelProto model;
  if (!model.ParseFromString(as_text(file)) || model.graph().node().empty()) {
    fail(ErrorCode::model, "not a whole ONNX model");
  }
  Graph graph;
  for (const auto& opset : model.opset_import()) {
    if (opset.domain().empty()) graph.opset = opset.version();
  }
  for (const auto& proto : model.graph().initializer()) {
    graph.constants[proto.name()] = parse_tensor(proto);
  }
  for (const auto& proto : model.graph().node()) {
    Node node = parse_node(proto);
    if (node.op == "Constant" && proto.attribute_size() == 1) {
      graph.constants[node.outputs.at(0)] = parse_tensor(proto.attribute(0).t());
    } else if (node.op == "Identity" && graph.constants.contains(node.inputs.at(0))) {
      graph.constants[node.outputs.at(0)] = graph.constants[node.inputs[0]];
    } else {
      graph.nodes.push_back(std::move(node));
    }
  }

  // Older exporters list every weight as an input too, even weights that have since gone.
  std::set<std::string> read;
  for (const Node& node : graph.nodes) {
    read.insert_range(node.inputs);
  }
  for (const Node& node : graph.nodes) {
    for (const std::string& name : node.outputs) {
      read.erase(name);
    }
  }
  for (const auto& input : model.graph().input()) {
    if (!read.contains(input.name()) || graph.constants.contains(input.name())) continue;
    graph.input(input.name(), static_cast<ElementType>(input.type().tensor_type().elem_type()));
  }
  for (const auto& output : model.graph().output()) {
    graph.outputs.push_back(output.name());
  }
  return graph;
}

std::string serialise_onnx(const Graph& graph) {
  onnx::ModelProto model;
  model.set_ir_version(8);
  model.add_opset_import()->set_version(graph.opset);
  onnx::OperatorSetIdProto& runtime_opset = *model.add_opset_import();
  runtime_opset.set_domain(runtime_domain);
  runtime_opset.set_version(1);
  for (const auto& [key, value] : graph.metadata) {
    onnx::StringStringEntryProto& entry = *model.add_metadata_props();
    entry.set_key(key);
    entry.set_value(value);
  }

  onnx::GraphProto& proto = *model.mutable_graph();
  proto.set_name("ipse");
  std::set<std::string> read;
  for (const Node& node : graph.nodes) {
    write_node(node, *proto.add_node());
    read.insert_range(node.inputs);
  }
  for (const auto& [name, tensor] : graph.constants) {
    if (read.contains(name)) write_tensor(name, tensor, *proto.add_initializer());
  }
  for (const auto& [name, type] : graph.inputs) {
    write_value(name, type, *proto.add_input());
  }
  for (const auto& name : graph.outputs) {
    write_value(name, ElementType::float32, *proto.add_output());
  }
  return model.SerializeAsString();
}

}  // namespace ipse
