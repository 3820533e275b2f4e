#include "pack/networks.hpp"

#include <format>

#include "core/digest.hpp"
#include "core/fail.hpp"
#include "core/files.hpp"
#include "pack/download.hpp"
#include "pack/shipped.hpp"

namespace ipse {
namespace {

constexpr std::size_t digest_digits = 12;

std::string file_name(std::string_view name) {
  if (name.contains('/')) fail(ErrorCode::model, "{} is not a network's name", name);
  return std::format("{}.onnx", name);
}

}  // namespace

std::string network_name(std::string_view job, ByteView onnx) {
  return std::format("{}-{}", job, to_hex(sha256(onnx)).substr(0, digest_digits));
}

std::string_view job_of_network(std::string_view name) {
  return name.substr(0, name.rfind('-'));
}

SecretBytes read_network(std::string_view name, const fs::path& folder) {
  if (const auto onnx = shipped::file("networks/" + file_name(name))) {
    return {std::from_range, bytes_of(*onnx)};
  }
  const fs::path file = folder / file_name(name);
  try {
    SecretBytes onnx = read_file(file, largest_model);
    if (network_name(job_of_network(name), onnx) != name) fail(ErrorCode::model, "it was changed");
    return onnx;
  } catch (const Error& error) {
    fail(ErrorCode::model, "the pack's network {} is unusable: {}", file.string(), error.what());
  }
}

void write_network(std::string_view name, ByteView onnx, const fs::path& folder) {
  if (shipped::file("networks/" + file_name(name))) return;
  write_file(folder / file_name(name), onnx, Access::everyone);
}

EncoderId::EncoderId(std::string_view id) : method(id.substr(0, id.find('@'))) {
  if (method.size() < id.size()) network = id.substr(method.size() + 1);
}

std::string EncoderId::of(std::string_view method, std::string_view network) {
  return std::format("{}@{}", method, network);
}

}  // namespace ipse
