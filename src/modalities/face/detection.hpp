#pragma once

#include <opencv2/core.hpp>

#include <array>
#include <vector>

#include "core/lazy.hpp"
#include "modalities/face/parameters.hpp"
#include "pack/model_folder.hpp"

namespace ipse::face {

/// The eyes, the nose and the corners of the mouth, each pair from the picture's left.
using Landmarks = std::array<cv::Point2f, 5>;

/// For a mirror image.
inline void swap_sides(Landmarks& landmarks) {
  std::swap(landmarks[0], landmarks[1]);
  std::swap(landmarks[3], landmarks[4]);
}

struct Detection {
  float score = 0;
  cv::Point2f centre;
  float size = 0;  ///< The side of a square as large as its box.
  Landmarks landmarks;

  /// The same face once the picture is shifted by `shift` and then scaled by `scale`.
  [[nodiscard]] Detection moved(cv::Point2f shift, float scale) const;
};

extern const ModelRecipe yunet_recipe;

class Detector {
 public:
  /// YuNet (Wu, Peng and Yu, 2023).
  explicit Detector(const ModelFolder& models);
  /// A network of the kind that finder.hpp describes.
  explicit Detector(std::function<Network()> load);

  /// The faces in a BGR picture whose sides are multiples of 32, surest first.
  [[nodiscard]] std::vector<Detection> detect(const cv::Mat& image) const;

  /// The possible faces in any BGR picture, from a tight crop to a distant figure.
  [[nodiscard]] std::vector<Detection> find(const cv::Mat& image) const;

 private:
  [[nodiscard]] std::vector<Detection> search(const cv::Mat& image, parameters::Search how) const;

  Lazy<Network> network_;
  bool is_yunet_ = false;
};

/// A picture as a network's input: [1, 3, rows, columns], 0 to 255, channels in the same order.
Tensor planar_tensor(const cv::Mat& image);

}  // namespace ipse::face
