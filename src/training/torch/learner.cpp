#include "training/learner.hpp"

#include <ATen/Parallel.h>
#include <ATen/core/grad_mode.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <thread>
#include <utility>

#include "modalities/trunk_sizes.hpp"
#include "training/torch/exporter.hpp"
#include "training/torch/losses.hpp"
#include "training/torch/networks.hpp"
#include "training/torch/optimiser.hpp"
#include "training/torch/perturbation.hpp"
#include "training/torch/private_gradient.hpp"

namespace ipse::training {
namespace {

/// Sixteen bits are twice as quick where the processor multiplies them, and far slower elsewhere.
at::ScalarType best_precision(at::Device device) {
#ifdef __x86_64__
  if (device.is_cpu() && __builtin_cpu_supports("avx512bf16")) return at::kBFloat16;
#endif
  return at::kFloat;
}

void write_tensors(ByteWriter& writer, const NamedTensors& tensors) {
  writer.write<std::uint64_t>(tensors.size());
  for (const auto& [name, value] : tensors) {
    const Tensor plain = from_torch(value);
    writer.text(name);
    plain.write(writer);
  }
}

NamedTensors read_tensors(ByteReader& reader, at::Device device) {
  NamedTensors tensors;
  for (auto left = reader.read<std::uint64_t>(); left > 0; --left) {
    const std::string name = reader.text();
    tensors[name] = to_torch(Tensor::read(reader)).to(device);
  }
  return tensors;
}

double backward(const at::Tensor& loss) {
  const auto value = loss.item<double>();
  if (!std::isfinite(value)) {
    fail(ErrorCode::invalid_argument, "the loss is no longer finite; lower the learning rate");
  }
  loss.backward();
  return value;
}

}  // namespace

struct Learner::State {
  Recipe recipe;
  at::Device device = at::hasCUDA() && at::getNumGPUs() > 0 ? at::kCUDA : at::kCPU;
  at::ScalarType precision = recipe.dp_sgd.on ? at::kFloat : best_precision(device);
  Weights weights{.seed = recipe.seed, .device = device, .examples_apart = recipe.dp_sgd.on};
  Optimiser optimiser{.weight_decay = recipe.weight_decay, .precision = precision};

  [[nodiscard]] at::Tensor placed(const Tensor& tensor) const {
    return to_torch(tensor).to(device);
  }

  [[nodiscard]] at::Tensor input(const at::Tensor& tensor) const {
    return tensor.to(precision).contiguous(tensor.dim() == 4 ? at::MemoryFormat::ChannelsLast
                                                             : at::MemoryFormat::Contiguous);
  }

  /// An attacker meets the network as it is after training: with no dropout, and fixed statistics.
  at::Tensor attacked(const Tensor& inputs, const Adversarial& attack, const Objective& objective) {
    if (attack.steps == 0 || inputs.bytes.empty()) return placed(inputs);
    const bool training = std::exchange(weights.training, false);
    at::Tensor result = perturbed(placed(inputs), attack, objective);
    weights.training = training;
    return result;
  }

  double learn(const Tensor& inputs, const Objective& loss) {
    return backward(loss(attacked(inputs, recipe.adversarial, loss)));
  }

  /// On a copy of the weights, on the processor, as it is after training.
  template <class Run>
  [[nodiscard]] std::string exported(Shape shape, const Run& run) const {
    Weights copy{.seed = recipe.seed, .training = false, .examples_apart = recipe.dp_sgd.on};
    for (const auto& [name, value] : weights.values) {
      copy.values[name] = value.detach().cpu();
    }
    shape.insert(shape.begin(), 1);
    const Forward forward = [&](const at::Tensor& given) { return run(copy, given); };
    forward(at::zeros(shape));  // Makes any weights that are missing.
    return serialise_onnx(export_graph(forward, copy.values, at::zeros(shape)));
  }
};

Learner::Learner(const Recipe& recipe, unsigned threads) : state_(std::make_unique<State>(recipe)) {
  at::set_num_threads(
      static_cast<int>(threads > 0 ? threads : std::thread::hardware_concurrency()));
  at::globalContext().setDeterministicCuDNN(true);
}

Learner::~Learner() = default;

std::string Learner::device() const {
  return state_->device.str() + (state_->precision == at::kFloat ? ", 32 bits" : ", 16 bits");
}

void Learner::reseed(std::uint64_t seed) {
  at::manual_seed(state_->recipe.dp_sgd.on ? secret_seed() : seed);
}

double Learner::learn(const Head& head, const Batch& batch) {
  State& state = *state_;
  const TraitRecipe& recipe = state.recipe.traits.at(head.trait);
  const auto loss_for = [&](const at::Tensor& inputs, const Answers& answers) {
    const auto outputs = run_head(state.weights, state.recipe, head, state.input(inputs));
    return head_loss(outputs, answers, recipe);
  };
  Answers answers{state.placed(batch.targets), at::tensor(batch.labels).to(state.device)};
  if (recipe.loss.softmax > 0) {
    // From nothing, so that a network that is fine-tuned is not pulled about at first.
    answers.classes =
        state.weights.parameter(head.trait + "/classes", {batch.classes, embedding_size}, 0);
  }
  const Objective loss = [&](const at::Tensor& inputs) { return loss_for(inputs, answers); };
  if (!state.recipe.dp_sgd.on) return state.learn(batch.inputs, loss);

  const at::Tensor inputs = state.attacked(batch.inputs, state.recipe.adversarial, loss);
  const auto blank = [](const at::Tensor& rows) { return rows.sum(0, true).zero_(); };
  const at::Tensor no_ones =
      loss_for(blank(inputs), {blank(answers.targets), blank(answers.labels), answers.classes});
  add_private_gradient(
      state.weights.values, state.recipe.dp_sgd, no_ones, inputs.size(0), [&](std::int64_t k) {
        const auto one = [&](const at::Tensor& rows) { return rows.narrow(0, k, 1); };
        return loss_for(one(inputs), {one(answers.targets), one(answers.labels), answers.classes});
      });
  return std::numeric_limits<double>::quiet_NaN();
}

double Learner::learn(const Scenes& scenes) {
  return state_->learn(scenes.pictures, [&](const at::Tensor& pictures) {
    return finder_loss(run_finder(state_->weights, state_->input(pictures)),
                       state_->placed(scenes.targets), state_->placed(scenes.weights));
  });
}

double Learner::learn(const Detector& detector, const Batch& batch) {
  return state_->learn(batch.inputs, [&](const at::Tensor& inputs) {
    const at::Tensor scores = run_detector(state_->weights, detector, state_->input(inputs));
    // Labels short of certainty keep the scores from running away on what is easy.
    return at::binary_cross_entropy_with_logits(scores.flatten().to(at::kFloat),
                                                state_->placed(batch.targets) * 0.99 + 0.005);
  });
}

std::vector<float> Learner::cosines(const Head& head, const Pairs& pairs,
                                    const Adversarial& attack) {
  State& state = *state_;
  state.weights.training = false;
  const auto embedded = [&](const at::Tensor& inputs) {
    return run_head(state.weights, state.recipe, head, state.input(inputs))[0].to(at::kFloat);
  };
  const at::Tensor references = embedded(state.placed(pairs.references)).detach();
  const auto cosines_of = [&](const at::Tensor& probes) {
    return at::cosine_similarity(embedded(probes), references);
  };
  const at::Tensor probes = state.attacked(pairs.probes, attack, [&](const at::Tensor& moved) {
    return cosines_of(moved).sum() * (pairs.genuine ? -1 : 1);
  });
  const Tensor result = from_torch(cosines_of(probes));
  state.weights.training = true;
  return {std::from_range, result.values<float>()};
}

void Learner::step(double learning_rate) {
  state_->optimiser.step(state_->weights.values, learning_rate);
}

std::string Learner::export_head(const Head& head) {
  return state_->exported(head.input, [&](Weights& weights, const at::Tensor& input) {
    return run_head(weights, state_->recipe, head, input);
  });
}

std::string Learner::export_finder() {
  return state_->exported({3, 64, 64}, [](Weights& weights, const at::Tensor& input) {
    return std::vector{run_finder(weights, input)};
  });
}

std::string Learner::export_detector(const Detector& detector) {
  return state_->exported(detector.input, [&](Weights& weights, const at::Tensor& input) {
    return std::vector{run_detector(weights, detector, input)};
  });
}

void Learner::start_from(ByteView onnx) {
  const Graph graph = parse_onnx(onnx);
  for (const auto& [name, value] : graph.constants) {
    if (name.starts_with(graph.prefix)) continue;
    state_->weights.values[name] = state_->placed(value).to(at::kFloat);
  }
}

double Learner::share_known(const Head& head) const {
  Weights needed{.training = false};
  Shape shape = head.input;
  shape.insert(shape.begin(), 1);
  run_head(needed, state_->recipe, head, at::zeros(shape));
  std::erase_if(needed.values, [](const auto& named) { return !named.second.requires_grad(); });
  const auto known = std::ranges::count_if(needed.values, [&](const auto& named) {
    return state_->weights.values.contains(named.first);
  });
  return static_cast<double>(known) / static_cast<double>(needed.values.size());
}

void Learner::save(ByteWriter& writer) const {
  write_tensors(writer, state_->weights.values);
  write_tensors(writer, state_->optimiser.state);
}

void Learner::restore(ByteReader& reader) {
  state_->weights.values = read_tensors(reader, state_->device);
  state_->optimiser.state = read_tensors(reader, state_->device);
}

}  // namespace ipse::training
