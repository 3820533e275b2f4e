#include "inference/network.hpp"

#include <onnxruntime_cxx_api.h>
#include <onnxruntime_session_options_config_keys.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <string>

namespace ipse {
namespace {

Ort::Env quiet_environment() {
  Ort::Env environment(ORT_LOGGING_LEVEL_FATAL, "ipse");
  environment.DisableTelemetryEvents();
  return environment;
}

Ort::SessionOptions session_options() {
  Ort::SessionOptions options;
  options.SetIntraOpNumThreads(1);
  // Memory patterns are kept for every input shape ever seen.
  options.DisableMemPattern();
  // Without VNNI, products of unsigned and signed bytes saturate; this picks an exact kernel.
  options.AddConfigEntry(kOrtSessionOptionsAvx2PrecisionMode, "1");
  return options;
}

std::vector<const char*> c_strings(const std::vector<std::string>& names) {
  return {std::from_range, names | std::views::transform(&std::string::c_str)};
}

Tensor finite_output(const Ort::Value& value) {
  Tensor tensor = Tensor::zeros<float>(value.GetTensorTypeAndShapeInfo().GetShape());
  const auto values = tensor.values<float>();
  std::copy_n(value.GetTensorData<float>(), values.size(), values.begin());
  if (!std::ranges::all_of(values, [](float x) { return std::isfinite(x); })) {
    fail(ErrorCode::model, "a model gave a number that is not finite");
  }
  return tensor;
}

}  // namespace

struct Network::State {
  explicit State(ByteView onnx)
      : session(environment, onnx.data(), onnx.size(), session_options()) {}

  Ort::Env environment = quiet_environment();  // ONNX Runtime shares one behind these handles.
  Ort::Session session;
  std::vector<std::string> inputs = session.GetInputNames();
  std::vector<std::string> outputs = session.GetOutputNames();
};

Network::Network(ByteView onnx) try : state_(std::make_shared<State>(onnx)) {
} catch (const Ort::Exception& error) {
  fail(ErrorCode::model, "ONNX Runtime cannot load it: {}", error.what());
}

std::vector<Tensor> Network::run(std::vector<Tensor> inputs) const try {
  if (inputs.size() != state_->inputs.size()) fail(ErrorCode::model, "it takes other inputs");
  const auto memory = Ort::MemoryInfo::CreateCpu(OrtDeviceAllocator, OrtMemTypeDefault);
  std::vector<Ort::Value> values;
  values.reserve(inputs.size());
  for (auto& [type, shape, bytes] : inputs) {
    values.push_back(Ort::Value::CreateTensor(memory, bytes.data(), bytes.size(), shape.data(),
                                              shape.size(),
                                              static_cast<ONNXTensorElementDataType>(type)));
  }
  const std::vector<Ort::Value> outputs =
      state_->session.Run(Ort::RunOptions{}, c_strings(state_->inputs).data(), values.data(),
                          values.size(), c_strings(state_->outputs).data(), state_->outputs.size());
  return {std::from_range, outputs | std::views::transform(finite_output)};
} catch (const Ort::Exception& error) {
  fail(ErrorCode::model, "ONNX Runtime cannot run a model: {}", error.what());
}

std::vector<Tensor> Network::run(Tensor input) const {
  std::vector<Tensor> inputs;
  inputs.push_back(std::move(input));
  return run(std::move(inputs));
}

}  // namespace ipse
