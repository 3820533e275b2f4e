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

void check_not_the_sample(const Request& request, const std::string& output) {
  std::error_code ignored;
  if (std::filesystem::equivalent(request.file, output, ignored)) {
    throw Error(ErrorCode::invalid_argument, output + " is the sample, and would be overwritten");
  }
}

Result as_features(const std::vector<float>& features) {
  Result result{.json = {{"features", features}}};
  for (const float value : features) {
    result.text += std::format("{},", value);
  }
  result.text.back() = '\n';
  return result;
}

Result as_binary(const char* key, std::span<const std::uint8_t> bytes) {
  std::string hex;
  for (const std::uint8_t byte : bytes) {
    hex += std::format("{:02x}", byte);
  }
  return {.json = {{key, hex}}, .text = {bytes.begin(), bytes.end()}};
}

/// The standard record that `encode` is to write. Empty for CSV or a sealed template.
std::string record_format(const Request& request) {
  if (!request.plain || request.format == "csv") return {};
  const std::vector<std::string_view> records = trait_info(request.trait).records;
  return request.format.empty() && !records.empty() ? std::string(records[0]) : request.format;
}

Result as_requested(const Request& request, const Encoder& encoder, const Template& encoded) {
  if (!request.plain) {
    const Protector protector = Protector::load_or_create(request.options.keys);
    return as_binary("sealed", protector.seal({&encoded, 1}, template_context));
  }
  const std::string format = record_format(request);
  return format.empty() ? as_features(encoder.features(encoded))
                        : as_binary("record", encoder.record(encoded, format));
}

/// Opens a sealed template, or encodes a sample.
Encoding load(const Request& request, const Encoder& encoder, const std::string& file) {
  const SecretBytes bytes = read_input(file);
  if (!Protector::is_sealed(bytes)) {
    return encoder.encode(Sample::from_bytes(request.trait, bytes, file).with_dpi(request.dpi));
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
  const Encoder encoder(request.options);
  Sample sample = Sample::from_file(request.trait, request.file).with_dpi(request.dpi);
  if (!request.picture.empty()) {
    check_not_the_sample(request, request.picture);
    // A pipe can be read only once.
    sample = Sample::from_bytes(request.trait, read_input(request.file), sample.name())
                 .with_dpi(request.dpi);
    const SecretBytes picture = encoder.illustrate(sample);
    write_private_file(request.picture, {picture.begin(), picture.end()});
  }
  const auto [encoded, refusal, findings, from_record] = encoder.encode(sample);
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
  if (to_file) check_not_the_sample(request, request.output);
  const bool binary = !request.plain || !record_format(request).empty();
  if (binary && !to_file && !request.json && isatty(STDOUT_FILENO) != 0) {
    throw Error(ErrorCode::invalid_argument,
                std::format("{} is binary; give --output or a pipe",
                            request.plain ? "a record" : "a sealed template"));
  }

  const Encoder encoder(request.options);
  const auto [encoded, refusal, findings, from_record] =
      encoder.encode(Sample::from_file(request.trait, request.file).with_dpi(request.dpi));
  if (!encoded) return output.print(describe_refusal({refusal.value_or(Reason{})}), Outcome::retry);

  Result result = as_requested(request, encoder, *encoded);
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
