#include "modalities/voice/campplus_graph.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <list>
#include <ranges>

#include "inference/rewriting.hpp"

namespace ipse::voice {
namespace {

using Value = std::string;
using std::int64_t;

constexpr int64_t front_channels = 32;
constexpr int64_t front_bands = 10;  // The 80, halved three times.
constexpr int64_t bottleneck = 128;
constexpr int64_t growth = 32;
constexpr int64_t segment_length = 100;
constexpr int64_t embedding_size = 192;

struct Block {
  int layers;
  int dilation;
};
constexpr std::array<Block, 3> blocks = {{{12, 1}, {24, 2}, {16, 2}}};

/// An 8-bit code for activations. A zero point of 0 clips at zero, and so is also the ReLU.
struct Code {
  float step;
  std::uint8_t zero;
};
// All but about one activation in 10^5 falls inside these on training speech, clean or spoiled.
constexpr Code input_code{26.0F / 255, 128};
constexpr Code inner_code{16.0F / 255, 0};
constexpr Code branch_code{46.0F / 255, 128};
constexpr Code sum_code{27.0F / 255, 0};

// Without VNNI two products are summed in 16 bits, and ONNX Runtime's guard against that does not
// cover this convolution. Seven-bit weights cannot overflow.
constexpr int largest_weight_code = 63;

struct Coded {
  Value value;
  Code code;
};

/// Hands out an export's layers. Exports differ in names, but not in the order of like layers.
class Weights {
 public:
  explicit Weights(Graph published) : source_(std::move(published)) {
    fold_batch_norms(source_);
    for (const Node& node : source_.nodes) {
      if (node.op == "Conv" || node.op == "BatchNormalization") unused_.push_back(node);
    }
  }

  Layer convolution(const Shape& shape) { return layer_of(source_, take("Conv", shape)); }
  Affine batch_norm(int64_t channels) {
    return batch_norm_affine(source_, take("BatchNormalization", {channels}));
  }

 private:
  Node take(std::string_view op, const Shape& shape) {
    const auto found = std::ranges::find_if(unused_, [&](const Node& node) {
      return node.op == op && source_.constant_named(node.inputs.at(1)).shape == shape;
    });
    if (found == unused_.end()) fail(ErrorCode::model, "it lacks a layer of CAM++");
    Node node = std::move(*found);
    unused_.erase(found);
    return node;
  }

  Graph source_;
  std::list<Node> unused_;
};

/// Reverses the axes of each run of weights, seen as `inner`: [a, b, c] to [c, b, a].
Layer reversed(Layer layer, const std::array<int64_t, 3>& inner) {
  const auto [as, bs, cs] = inner;
  const Tensor original = layer.weights;
  const auto from = original.values<float>();
  const auto to = layer.weights.values<float>();
  for (int64_t i = 0; i < std::ssize(from); ++i) {
    const int64_t row = i / (as * bs * cs);
    const int64_t a = i / (bs * cs) % as;
    const int64_t b = i / cs % bs;
    to[((row * cs + i % cs) * bs + b) * as + a] = from[i];
  }
  return layer;
}

class Builder {
 public:
  explicit Builder(Graph published) : weights_(std::move(published)) {}

  Graph build() && {
    Value x = first_time_layer(front_end());
    int64_t channels = bottleneck;
    for (const auto [layers, dilation] : blocks) {
      for (int layer = 0; layer < layers; ++layer, channels += growth) {
        x = graph_.node("Concat", {x, dense_layer(x, channels, dilation)}, {{"axis", 1}});
      }
      x = product(normalised_relu(x, channels), weights_.convolution({channels / 2, channels, 1}));
      channels /= 2;
    }
    // The last batch norm was folded into the convolution before it.
    const Value pooled = mean_and_deviation(relu(x));
    x = exact_product(pooled, weights_.convolution({embedding_size, 2 * channels, 1}));
    graph_.outputs = {affine(x, weights_.batch_norm(embedding_size))};
    return std::move(graph_);
  }

 private:
  /// Residual 2-D convolutions over [1, time, bands, channels].
  Coded front_end() {
    Coded x = first_convolution();
    for (const int64_t stride : {2, 1, 2, 1}) {
      const Coded branch = convolve(convolve(x, {.stride = stride}, inner_code), {}, branch_code);
      if (stride > 1) x = convolve(x, {.side = 1, .stride = stride}, branch_code);
      x = {graph_.node("com.microsoft.QLinearAdd",
                       {branch.value, step(branch.code), zero(branch.code), x.value, step(x.code),
                        zero(x.code), step(sum_code), zero(sum_code)}),
           sum_code};
    }
    return convolve(x, {.stride = 2}, inner_code);
  }

  /// The one input channel goes in four times, each rounded a quarter of a step apart. That gains
  /// two bits, and the fast kernels want channels in fours.
  Coded first_convolution() {
    constexpr int64_t copies = 4;
    const Layer published = weights_.convolution({front_channels, 1, 3, 3});
    Layer layer{Tensor::zeros<float>({front_channels, copies, 3, 3}), published.bias};
    for (const auto& [i, weight] : std::views::enumerate(layer.weights.values<float>())) {
      weight = published.weights.values<float>()[i / (copies * 9) * 9 + i % 9] / copies;
    }
    std::vector<float> offsets = {-0.375F, -0.125F, 0.125F, 0.375F};
    for (float& offset : offsets) {
      offset *= input_code.step;
    }

    Value x = graph_.node("Reshape", {filterbanks_, graph_.list({1, -1})});
    x = graph_.node("Add", {x, graph_.constant(Tensor::of({copies, 1}, offsets))});
    x = graph_.node("QuantizeLinear", {x, step(input_code), zero(input_code)});
    x = graph_.node("Reshape", {graph_.node("Transpose", {x}), graph_.list({1, -1, 80, copies})});
    return apply({x, input_code}, layer, 1, inner_code);
  }

  struct Kernel {
    int64_t side = 3;
    int64_t stride = 1;  // Along the bands.
  };

  Coded convolve(const Coded& x, const Kernel& kernel, Code output) {
    const Shape shape = {front_channels, front_channels, kernel.side, kernel.side};
    return apply(x, weights_.convolution(shape), kernel.stride, output);
  }

  Coded apply(const Coded& x, const Layer& layer, int64_t stride, Code output) {
    const int64_t side = layer.weights.shape[2];
    // The exports have bands before time.
    auto [weights, scales] =
        quantise(reversed(layer, {side, 1, side}).weights, largest_weight_code);
    std::vector<std::int32_t> bias(scales.size());
    std::ranges::transform(layer.bias, scales, bias.begin(), [&](float value, float scale) {
      return static_cast<std::int32_t>(std::lround(value / (scale * x.code.step)));
    });
    return {
        graph_.node(
            "com.microsoft.QLinearConv",
            {x.value, step(x.code), zero(x.code), graph_.constant(std::move(weights)), row(scales),
             graph_.constant(Tensor::zeros<std::int8_t>({front_channels})), step(output),
             zero(output), graph_.constant(Tensor::of({front_channels}, bias))},
            {{"channels_last", 1}, {"pads", Shape(4, side / 2)}, {"strides", Shape{1, stride}}}),
        output};
  }

  Value first_time_layer(const Coded& front) {
    constexpr int64_t width = front_channels * front_bands;
    Value x = graph_.node("DequantizeLinear", {front.value, step(front.code), zero(front.code)});
    x = graph_.node("Reshape", {x, graph_.list({-1, width})});
    const Layer layer = weights_.convolution({bottleneck, width, 5});
    return relu(
        product(windows(x, first_taps_), reversed(layer, {front_channels, front_bands, 5})));
  }

  /// A local convolution, scaled by a mask computed from its segment's and the whole's means.
  Value dense_layer(const Value& x, int64_t channels, int dilation) {
    const Value narrow = relu(
        product(normalised_relu(x, channels), weights_.convolution({bottleneck, channels, 1})));
    const Value local =
        product(windows(narrow, taps_.at(dilation - 1)),
                reversed(weights_.convolution({growth, bottleneck, 3}), {bottleneck, 1, 3}));
    Value mask = graph_.node("MatMul", {context_weights_, narrow});
    mask = relu(exact_product(mask, weights_.convolution({bottleneck / 2, bottleneck, 1})));
    mask = exact_product(mask, weights_.convolution({growth, bottleneck / 2, 1}));
    mask = graph_.node("Gather", {graph_.node("Sigmoid", {mask}), segment_of_step_});
    return graph_.node("Mul", {local, mask});
  }

  Value mean_and_deviation(const Value& x) {
    const Attributes over_time = {{"axes", Shape{0}}};
    const Value mean = graph_.node("ReduceMean", {x}, over_time);
    const Value centred = graph_.node("Sub", {x, mean});
    const Value squares = graph_.node("ReduceSumSquare", {centred}, over_time);
    const Value deviation =
        graph_.node("Sqrt", {graph_.node("Div", {squares, degrees_of_freedom_})});
    return graph_.node("Concat", {mean, deviation}, {{"axis", 1}});
  }

  /// Lays each step's neighbours side by side. Tap -1 is a row of zeros.
  Value windows(const Value& x, const Value& taps) {
    const Value padded = graph_.node("Pad", {x, graph_.list({0, 0, 1, 0})});
    return graph_.node("Flatten", {graph_.node("Gather", {padded, taps})});
  }

  Value product(const Value& x, const Layer& layer) {
    return add_quantised_product(graph_, x, layer);
  }

  Value exact_product(const Value& x, Layer layer) {
    layer.weights.shape.pop_back();
    return graph_.node("Gemm", {x, graph_.constant(std::move(layer.weights)), row(layer.bias)},
                       {{"transB", 1}});
  }

  Value affine(const Value& x, const Affine& by) {
    return graph_.node("Add", {graph_.node("Mul", {x, row(by.scale)}), row(by.shift)});
  }

  Value normalised_relu(const Value& x, int64_t channels) {
    return relu(affine(x, weights_.batch_norm(channels)));
  }

  Value relu(const Value& x) { return graph_.node("Relu", {x}); }
  Value step(Code code) { return graph_.constant(Tensor::scalar(code.step)); }
  Value zero(Code code) { return graph_.constant(Tensor::scalar(code.zero)); }
  Value row(const std::vector<float>& values) {
    return graph_.constant(Tensor::of({std::ssize(values)}, values));
  }

  Weights weights_;
  Graph graph_;
  // In the order of `campplus_inputs`.
  Value filterbanks_ = graph_.input("filterbanks", ElementType::float32);
  Value first_taps_ = graph_.input("first_taps", ElementType::int64);
  std::array<Value, 2> taps_ = {graph_.input("near_taps", ElementType::int64),
                                graph_.input("far_taps", ElementType::int64)};
  Value context_weights_ = graph_.input("context_weights", ElementType::float32);
  Value segment_of_step_ = graph_.input("segment_of_step", ElementType::int64);
  Value degrees_of_freedom_ = graph_.input("degrees_of_freedom", ElementType::float32);
};

/// The rows that each output of a centred convolution reads, or -1 beyond the ends.
Tensor taps(int64_t length, int64_t width, int64_t stride, int64_t dilation) {
  Shape rows;
  for (int64_t centre = 0; centre < length; centre += stride) {
    for (int64_t tap = -width / 2; tap <= width / 2; ++tap) {
      const int64_t row = centre + tap * dilation;
      rows.push_back(row >= 0 && row < length ? row : -1);
    }
  }
  return Tensor::of({std::ssize(rows) / width, width}, rows);
}

}  // namespace

Graph rebuild_campplus(Graph published) {
  return Builder(std::move(published)).build();
}

std::vector<Tensor> campplus_inputs(Tensor filterbanks) {
  const int64_t frames = filterbanks.shape.at(0);
  const int64_t steps = (frames + 1) / 2;
  const int64_t segments = (steps + segment_length - 1) / segment_length;

  std::vector<float> context(segments * steps, 1 / static_cast<float>(steps));
  Shape segment_of_step(steps);
  for (int64_t step = 0; step < steps; ++step) {
    const int64_t segment = segment_of_step[step] = step / segment_length;
    const int64_t size = std::min(segment_length, steps - segment * segment_length);
    context[segment * steps + step] += 1 / static_cast<float>(size);
  }
  return {std::move(filterbanks),
          taps(frames, 5, 2, 1),
          taps(steps, 3, 1, 1),
          taps(steps, 3, 1, 2),
          Tensor::of({segments, steps}, context),
          Tensor::of({steps}, segment_of_step),
          Tensor::scalar(static_cast<float>(steps - 1))};
}

}  // namespace ipse::voice
