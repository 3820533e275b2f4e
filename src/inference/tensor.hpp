#pragma once

#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/bytes.hpp"
#include "core/fail.hpp"

namespace ipse {

using Shape = std::vector<std::int64_t>;

/// Numbered as in ONNX.
enum class ElementType : std::uint8_t {
  float32 = 1,
  uint8 = 2,
  int8 = 3,
  int32 = 6,
  int64 = 7,
  float16 = 10
};

template <class T>
constexpr ElementType element_type() {
  if (std::is_same_v<T, float>) return ElementType::float32;
  if (std::is_same_v<T, std::uint8_t>) return ElementType::uint8;
  if (std::is_same_v<T, std::int8_t>) return ElementType::int8;
  return std::is_same_v<T, std::int32_t> ? ElementType::int32 : ElementType::int64;
}

/// Throws for a negative or absurd shape.
std::size_t element_count(const Shape& shape);

struct Tensor {
  ElementType type = ElementType::float32;
  Shape shape;
  SecretBytes bytes;

  /// Filled with zeros.
  template <class T>
  static Tensor zeros(const Shape& shape) {
    return {element_type<T>(), shape, SecretBytes(element_count(shape) * sizeof(T))};
  }

  template <class T>
  static Tensor of(Shape shape, const std::vector<T>& values) {
    return {element_type<T>(), std::move(shape), SecretBytes(std::from_range, bytes_of(values))};
  }

  template <class T>
  static Tensor scalar(T value) {
    return of<T>({}, {value});
  }

  void write(ByteWriter& writer) const;
  static Tensor read(ByteReader& reader);

  template <class T>
  [[nodiscard]] std::span<const T> values() const {
    return {reinterpret_cast<const T*>(bytes.data()), checked_count<T>()};
  }

  template <class T>
  [[nodiscard]] std::span<T> values() {
    return {reinterpret_cast<T*>(bytes.data()), checked_count<T>()};
  }

 private:
  template <class T>
  [[nodiscard]] std::size_t checked_count() const {
    if (type != element_type<T>() || bytes.size() != element_count(shape) * sizeof(T)) {
      fail(ErrorCode::model, "a tensor has an unexpected type or size");
    }
    return bytes.size() / sizeof(T);
  }
};

}  // namespace ipse
