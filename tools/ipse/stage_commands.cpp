#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <format>
#include <fstream>

#include "commands.hpp"
#include "output.hpp"

namespace ipse::cli {
namespace {

constexpr std::string_view template_context = "ipse template";

Result describe_refusal(const std::vector<Reason>& reasons) {
  return describe({.outcome = Outcome::retry, .reasons = reasons});
}

void write_private_file(const std::string& path, const std::string& contents) {
  umask(S_IRWXG | S_IRWXO);
  std::ofstream file(path, std::ios::binary);
  file << contents;
  file.close();
  if (!file) throw Error(ErrorCode::bad_file, "cannot write " + path);
}

Result as_features(const std::vector<float>& features) {
  Result result{.json = {{"features", features}}};
  for (const float value : features) {
    result.text += std::format("{},", value);
  }
  result.text.back() = '\n';
  return result;
}

Result as_sealed(const std::vector<std::uint8_t>& sealed) {
  std::string hex;
  for (const std::uint8_t byte : sealed) {
    hex += std::format("{:02x}", byte);
  }
  return {.json = {{"sealed", hex}}, .text = {sealed.begin(), sealed.end()}};
}

/// Opens a sealed template, or encodes a sample.
Encoding load(const Request& request, const Encoder& encoder, const std::string& file) {
  const SecretBytes bytes = read_input(file);
  if (!Protector::is_sealed(bytes)) {
    return encoder.encode(Sample::from_bytes(request.trait, bytes, file));
  }
  try {
    const auto templates = Protector::load(request.options.keys).open(bytes, template_context);
    if (templates.size() != 1 || templates[0].trait != request.trait) {
      throw Error(ErrorCode::bad_file, "not a template of " + request.trait);
    }
    return {.result = templates[0]};
  } catch (const Error& error) {
    throw Error(error.code(), file + ": " + error.what());
  }
}

}  // namespace

Status inspect(const Request& request, const Output& output) {
  const auto [encoded, refusal, findings] =
      Encoder(request.options).encode(Sample::from_file(request.trait, request.file));
  Result result = refusal ? describe_refusal({*refusal})
                          : Result{.json = {{"reasons", Json::array()}}, .text = "usable\n"};
  result.json["usable"] = !refusal;
  std::vector<std::vector<std::string>> rows;
  if (encoded) {
    result.json["quality"] = encoded->quality;
    rows.push_back({"  quality", std::format("{:.2f}", encoded->quality)});
  }
  result.json["findings"] = Json::object();
  for (const auto& [name, value] : findings) {
    result.json["findings"][name] = value;
    rows.push_back({"  " + name, std::format("{:.4g}", value)});
  }
  result.json["spoof"] = "not assessed";
  rows.push_back({"  spoof", "not assessed"});
  result.text += tabulate(rows, false);
  output.print(result);
  return refusal ? Status::retry : Status::done;
}

Status encode(const Request& request, const Output& output) {
  const bool to_file = !request.output.empty() && request.output != "-";
  std::error_code ignored;
  if (to_file && std::filesystem::equivalent(request.file, request.output, ignored)) {
    throw Error(ErrorCode::invalid_argument,
                request.output + " is the sample, and would be overwritten");
  }
  if (!to_file && !request.plain && !request.json && isatty(STDOUT_FILENO) != 0) {
    throw Error(ErrorCode::invalid_argument,
                "a sealed template is binary; give --output or a pipe");
  }

  const Encoder encoder(request.options);
  const auto [encoded, refusal, findings] =
      encoder.encode(Sample::from_file(request.trait, request.file));
  if (!encoded) return output.print(describe_refusal({refusal.value_or(Reason{})}), Outcome::retry);

  Result result = request.plain ? as_features(encoder.features(*encoded))
                                : as_sealed(Protector::load_or_create(request.options.keys)
                                                .seal({&*encoded, 1}, template_context));
  if (to_file) {
    write_private_file(request.output, result.text);
    result = {.json = {{"output", request.output}}};
  }
  result.json.update(
      {{"trait", encoded->trait}, {"encoder", encoded->encoder}, {"quality", encoded->quality}});
  output.print(result);
  return Status::done;
}

Status compare(const Request& request, const Output& output) {
  const Encoder encoder(request.options);
  std::vector<Template> templates;
  std::vector<Reason> refusals;
  for (const std::string& file : {request.file, request.second_file}) {
    const Encoding encoding = load(request, encoder, file);
    if (encoding.result) templates.push_back(*encoding.result);
    if (encoding.refusal) refusals.push_back(*encoding.refusal);
  }
  if (!refusals.empty()) return output.print(describe_refusal(refusals), Outcome::retry);

  const Evidence evidence =
      encoder.compare(std::span(templates).first(1), std::span(templates).last(1));
  Explanation explanation;
  const Decision decision = Fuser(request.options).decide({&evidence, 1}, &explanation);
  Result result = describe(decision);
  append(result, explanation);
  return output.print(result, decision.outcome);
}

}  // namespace ipse::cli
