// The networks that tell people apart.

#include <array>
#include <format>

#include "modalities/trunk_sizes.hpp"
#include "training/torch/layers.hpp"
#include "training/torch/networks.hpp"

namespace ipse::training {
namespace {

using Outputs = std::vector<at::Tensor>;

struct Body {
  Layers own;
  Layers shared;
  const Head& head;
  int depth;

  [[nodiscard]] at::Tensor in_cells(const at::Tensor& picture) const {
    const Shape cell{picture.size(2) / head.grid[0], picture.size(3) / head.grid[1]};
    return at::avg_pool2d(picture, cell, cell).flatten(1);
  }
};

Outputs run_picture(Body& body, const at::Tensor& input, Layers::Filters filters, int head_depth) {
  auto& [own, shared, head, depth] = body;
  const at::Tensor stem = own.layer("stem", input, 32, 2 * head.stride + 1, head.stride);
  const at::Tensor first = shared.stage("trunk 1", stem, trunk_feature_size / 2, depth, filters);
  const at::Tensor trunk = shared.stage("trunk 2", first, trunk_feature_size, depth, filters);
  const at::Tensor top = own.stage("head", trunk, head_feature_size, head_depth);
  Outputs outputs{own.embed(body.in_cells(top)), trunk.mean({2, 3}), top.mean({2, 3})};
  if (head.local_size > 0) {
    const at::Tensor local =
        own.convolve("local", own.layer("near", trunk, 64), head.local_size, 1);
    outputs.push_back(own.normalise("local", local));
  }
  return outputs;
}

Outputs run_sequence(Body& body, const at::Tensor& input) {
  auto& [own, shared, head, depth] = body;
  const at::Tensor first = own.layer("stem 1", input, 2 * head.stride * 24, 5, 2);
  const at::Tensor stem = own.layer("stem 2", first, trunk_feature_size, 3, head.stride / 2);
  at::Tensor trunk = stem.permute({2, 0, 1});
  for (int k = 0; k <= depth; ++k) {
    trunk = shared.recur(std::format("trunk {}", k + 1), trunk);
  }
  const at::Tensor refined = own.recur("head", trunk).permute({1, 2, 0});
  const at::Tensor top = own.layer("top", refined, head_feature_size, 1);
  const at::Tensor mean = top.mean(2, true);
  const at::Tensor spread = at::sqrt(((top - mean) * (top - mean)).mean(2, true) + 1e-3);
  Outputs outputs{own.embed(at::cat({mean, spread}, 1).flatten(1)), trunk.mean(0), mean.flatten(1)};
  if (head.local_size > 0) {
    outputs.push_back(own.normalise("local", own.convolve("local", refined, head.local_size, 1)));
  }
  return outputs;
}

/// SBDP's section 4.2. The first block is the trait's own, as their channels differ.
Outputs run_ocnn(Body& body, const at::Tensor& input) {
  auto& [own, shared, head, depth] = body;
  const auto pooled = [](const at::Tensor& x, std::int64_t side) {
    return at::max_pool2d(x, {side, side}, {side, side});
  };
  const at::Tensor first = pooled(own.layer("block 1", input, 32), head.stride);
  const at::Tensor second = pooled(shared.layer("block 2", first, 64), 2);
  const at::Tensor third = pooled(shared.layer("block 3", second, trunk_feature_size), 2);
  const at::Tensor fourth = pooled(shared.layer("block 4", third, 256), 2);
  const at::Tensor dense =
      own.connect("dense", own.drop(body.in_cells(fourth), 0.5), head_feature_size);
  return {own.normalise("embedding", dense), third.mean({2, 3}), dense};
}

/// Equations 25 and 26: each moment chooses among its means over three spans of time.
at::Tensor pyramid_attention(Layers& layers, const at::Tensor& x) {
  std::vector<at::Tensor> scales{x};
  for (const std::int64_t span : {2, 4}) {
    scales.push_back(at::upsample_nearest1d(at::avg_pool1d(x, span, span), std::nullopt,
                                            std::array{static_cast<double>(span)}));
  }
  const at::Tensor attention =
      at::softmax(layers.convolve("attention", at::cat(scales, 1), std::ssize(scales), 1), 1);
  at::Tensor sum = x * attention.slice(1, 0, 1);
  for (std::int64_t k = 1; k < std::ssize(scales); ++k) {
    sum = sum + scales[k] * attention.slice(1, k, k + 1);
  }
  return sum;
}

/// QBioFusionNet's section 4.4.1. A moment is 20 ms.
Outputs run_p1dwcbinet(Body& body, const at::Tensor& input) {
  Layers& own = body.own;
  // The bias and the ReLU commute with the maximum, and cost a tenth after it.
  const at::Tensor peaks = at::max_pool1d(own.convolve_wave("wide", input, 64, 256, 16), 10, 10);
  const at::Tensor wide = at::relu(own.biased("wide", peaks));
  const at::Tensor narrow = own.convolve("narrow", wide, trunk_feature_size, 2, 2);
  const at::Tensor attended = pyramid_attention(
      own, own.normalise_over({1}, "narrow", at::relu(own.biased("add", narrow))));
  at::Tensor states = attended.permute({2, 0, 1});
  for (int k = 1; k <= body.depth; ++k) {
    states = own.recur(Layers::Cell::gru, std::format("gru {}", k), states, head_feature_size);
  }
  const at::Tensor mean = states.mean(0);
  return {own.embed(mean), attended.mean(2), mean};
}

}  // namespace

std::vector<at::Tensor> run_head(Weights& weights, const Recipe& recipe, const Head& head,
                                 const at::Tensor& input) {
  using enum Layers::Filters;
  const std::string trunk = head.sequence ? "rnn" : "cnn";
  Body body{.own = {weights, head.trait, head.trait},
            .shared = {weights, recipe.shared ? trunk : head.trait, head.trait},
            .head = head,
            .depth = recipe.depth};
  const std::string& architecture = recipe.traits.at(head.trait).architecture;
  if (architecture == architectures::ocnn) return run_ocnn(body, input);
  if (architecture == architectures::p1dwcbinet) return run_p1dwcbinet(body, input);
  if (architecture == architectures::qresnet) return run_picture(body, input, quantum, 0);
  if (architecture == architectures::resnet) return run_picture(body, input, learned, 0);
  return head.sequence ? run_sequence(body, input) : run_picture(body, input, learned, 1);
}

}  // namespace ipse::training
