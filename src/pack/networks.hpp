#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/bytes.hpp"

namespace ipse {

/// A trained network's name: its job, such as a trait, then a dash and the start of its SHA-256.
std::string network_name(std::string_view job, ByteView onnx);
std::string_view job_of_network(std::string_view name);

/// The ONNX file of that name: a shipped one, or else the one in `folder`. Throws if it is missing,
/// or is not what its name says.
SecretBytes read_network(std::string_view name, const std::filesystem::path& folder);

/// Writes it into `folder`, unless it is shipped.
void write_network(std::string_view name, ByteView onnx, const std::filesystem::path& folder);

/// An encoder's id is a method, and for one that uses a trained network, `@` and its name.
struct EncoderId {
  explicit EncoderId(std::string_view id);
  static std::string of(std::string_view method, std::string_view network);

  std::string method;
  std::string network;
};

}  // namespace ipse
