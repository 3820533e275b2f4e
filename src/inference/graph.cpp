#include "inference/graph.hpp"

namespace ipse {

std::size_t element_count(const Shape& shape) {
  constexpr std::int64_t most = std::int64_t{1} << 30;
  std::int64_t count = 1;
  for (const std::int64_t size : shape) {
    if (size < 0 || size > most || count * size > most) {
      fail(ErrorCode::model, "a tensor has an impossible shape");
    }
    count *= size;
  }
  return static_cast<std::size_t>(count);
}

void Tensor::write(ByteWriter& writer) const {
  writer.write(std::to_underlying(type));
  writer.write<std::uint8_t>(shape.size());
  writer.raw(bytes_of(shape));
  writer.field(bytes);
}

Tensor Tensor::read(ByteReader& reader) {
  Tensor tensor;
  tensor.type = static_cast<ElementType>(reader.read<std::uint8_t>());
  tensor.shape.resize(reader.read<std::uint8_t>());
  for (std::int64_t& size : tensor.shape) {
    size = reader.read<std::int64_t>();
  }
  tensor.bytes.assign_range(reader.field());
  return tensor;
}

std::string Graph::input(std::string name, ElementType type) {
  inputs.push_back({std::move(name), type});
  return inputs.back().name;
}

std::string Graph::constant(Tensor tensor) {
  return constants.emplace(fresh_name(), std::move(tensor)).first->first;
}

std::string Graph::list(const Shape& integers) {
  return constant(Tensor::of({std::ssize(integers)}, integers));
}

std::string Graph::node(std::string op, std::vector<std::string> from, Attributes attributes) {
  nodes.push_back({std::move(op), std::move(from), {fresh_name()}, std::move(attributes)});
  return nodes.back().outputs[0];
}

const Tensor& Graph::constant_named(const std::string& name) const {
  const auto found = constants.find(name);
  if (found == constants.end()) fail(ErrorCode::model, "{} is not a constant", name);
  return found->second;
}

std::string Graph::fresh_name() {
  return prefix + std::to_string(names_made_++);
}

}  // namespace ipse
