#include "training/torch/networks.hpp"

#include <array>

#include "modalities/face/finder_channels.hpp"
#include "training/torch/layers.hpp"

namespace ipse::training {

at::Tensor run_detector(Weights& weights, const Detector& detector, const at::Tensor& input) {
  Layers layers(weights, detector.job, detector.job);
  at::Tensor x =
      layers.stage("2", layers.layer("stem", input, 16, 3, 2), 32, detector.hears ? 0 : 1);
  x = layers.stage("4", layers.stage("3", x, detector.hears ? 48 : 64, 1), detector.hears ? 64 : 96,
                   0);
  if (detector.hears) {
    // Every band's features, moment by moment, through an LSTM.
    const Shape moments{-1, 64 * detector.input[1] / 16, detector.input[2] / 16};
    x = layers.layer("bands", x.reshape(moments), 64, 1);
    x = layers.recur("time", x.permute({2, 0, 1})).permute({1, 2, 0});
  }
  const at::Tensor scores = layers.convolve("score", layers.layer("top", x, 96, 1), 1, 1);
  return scores.flatten(1).mean(1, true) + weights.parameter(detector.job + "/offset", {1}, 0);
}

at::Tensor run_finder(Weights& weights, const at::Tensor& pictures) {
  const std::string name(face::finder::name);
  Layers layers(weights, name, name);
  const at::Tensor stem = layers.layer("stem", pictures * (1.0 / 64) - 2.0, 16, 5, 2);
  const at::Tensor fine = layers.layer("fine", layers.stage("4", stem, 32, 0), 48, 3, 2);
  const at::Tensor middle = layers.stage("16", fine, 64, 1);
  const at::Tensor coarse = layers.stage("32", middle, 96, 1);
  // Large faces are seen at the coarse strides, and told to the fine one.
  const auto handed_down = [&](const std::string& step, const at::Tensor& from,
                               const at::Tensor& to) {
    const at::Tensor wide = at::upsample_nearest2d(layers.layer(step + " in", from, to.size(1), 1),
                                                   std::nullopt, std::array{2.0, 2.0});
    return layers.layer(step, to + wide, to.size(1));
  };
  const at::Tensor merged = handed_down("to 8", handed_down("to 16", coarse, middle), fine);
  const at::Tensor output =
      layers.convolve("output", layers.layer("last", merged, 48), face::finder::channels, 1);
  return output * 0.3 + weights.parameter(name + "/offset", {face::finder::channels, 1, 1}, 0);
}

}  // namespace ipse::training
