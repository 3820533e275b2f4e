#include "modalities/face/detection.hpp"

#include <algorithm>
#include <cmath>

#include "inference/rewriting.hpp"
#include "media/image.hpp"
#include "modalities/face/finder.hpp"

namespace ipse::face {
namespace {

using namespace parameters;

constexpr std::array strides = {8, 16, 32};

/// YuNet's outputs are class, objectness, box and landmarks, each at the three strides.
std::vector<Detection> candidates(const std::vector<Tensor>& outputs, int width) {
  std::vector<Detection> found;
  for (std::size_t level = 0; level < strides.size(); ++level) {
    const auto classes = outputs[level].values<float>();
    const auto objects = outputs[3 + level].values<float>();
    const auto stride = static_cast<float>(strides[level]);
    for (std::size_t cell = 0; cell < classes.size(); ++cell) {
      const float score = std::sqrt(classes[cell] * objects[cell]);
      if (score < least_candidate_score) continue;
      const auto [row, column] = std::div(static_cast<int>(cell), width / strides[level]);
      const auto point = [&](std::span<const float> offset) {
        return (cv::Point2f(cv::Point(column, row)) + cv::Point2f(offset[0], offset[1])) * stride;
      };
      const auto box = outputs[6 + level].values<float>().subspan(4 * cell);
      const auto marks = outputs[9 + level].values<float>().subspan(10 * cell);
      Detection face{score, point(box), std::exp((box[2] + box[3]) / 2) * stride, {}};
      for (std::size_t k = 0; k < face.landmarks.size(); ++k) {
        face.landmarks[k] = point(marks.subspan(2 * k));
      }
      found.push_back(face);
    }
  }
  return found;
}

/// Several cells see each face. Their mean landmarks are steadier than the best cell's alone.
std::vector<Detection> merged(std::vector<Detection> cells) {
  std::ranges::stable_sort(cells, std::greater{}, &Detection::score);
  std::vector<Detection> faces;
  std::vector<float> weights;
  for (const Detection& cell : cells) {
    const float weight = std::pow(cell.score, 4.0F);
    const auto same = std::ranges::find_if(faces, [&](const Detection& face) {
      return cv::norm(face.centre - cell.centre) < same_face_reach * face.size;
    });
    if (same == faces.end()) {
      faces.push_back(cell);
      weights.push_back(weight);
      continue;
    }
    const float total = weights[same - faces.begin()] += weight;
    for (std::size_t k = 0; k < cell.landmarks.size(); ++k) {
      same->landmarks[k] += (cell.landmarks[k] - same->landmarks[k]) * (weight / total);
    }
  }
  return faces;
}

}  // namespace

constexpr ModelRecipe yunet_recipe{
    .name = "yunet",
    .revision = 1,
    .prepare =
        [](Graph graph) {
          dequantise_weights(graph);
          return graph;
        },
    .question =
        [](const Network& network) {
          return network.run(test_pattern({1, 3, 64, 96}, 128, 100)).at(11);
        }};

Detection Detection::moved(cv::Point2f shift, float scale) const {
  // Whole numbers are pixels' centres, and scaling is about the first pixel's corner.
  const cv::Point2f half(0.5F, 0.5F);
  const auto move = [&](cv::Point2f point) { return (point + shift + half) * scale - half; };
  Detection result{score, move(centre), size * scale, {}};
  std::ranges::transform(landmarks, result.landmarks.begin(), move);
  return result;
}

Detector::Detector(const ModelFolder& models)
    : network_([models] { return models.load(yunet_recipe); }), is_yunet_(true) {}

Detector::Detector(std::function<Network()> load) : network_(std::move(load)) {}

std::vector<Detection> Detector::detect(const cv::Mat& image) const {
  const std::vector<Tensor> outputs = network_->run(planar_tensor(image));
  return merged(is_yunet_ ? candidates(outputs, image.cols) : finder::candidates(outputs.at(0)));
}

std::vector<Detection> Detector::find(const cv::Mat& image) const {
  const auto long_side = static_cast<float>(std::max(image.cols, image.rows));
  std::vector<Detection> faces = search(image, usual_search);
  const auto settles_it = [&](const Detection& face) {
    return face.score >= sure_face_score &&
           face.size / long_side * usual_search.long_side >= small_face;
  };
  if (std::ranges::any_of(faces, settles_it)) return faces;
  for (const Search how : {small_face_search, tight_crop_search}) {
    std::vector<Detection> others = search(image, how);
    if (others.empty()) continue;
    if (others[0].score >= sure_face_score) return others;
    if (faces.empty()) faces = std::move(others);
  }
  return faces;
}

std::vector<Detection> Detector::search(const cv::Mat& image, Search how) const {
  const auto long_side = static_cast<float>(std::max(image.cols, image.rows));
  const float scale = static_cast<float>(how.long_side) / long_side;
  const cv::Mat scaled = rescale(image, scale);
  const auto padded = [&](int side) { return (side + 2 * how.border + 31) / 32 * 32; };
  const cv::Mat canvas(padded(scaled.rows), padded(scaled.cols), CV_8UC3, cv::Scalar::all(0));
  const cv::Point corner(how.border, how.border);
  scaled.copyTo(canvas(cv::Rect(corner, scaled.size())));

  std::vector<Detection> faces;
  for (const Detection& face : detect(canvas)) {
    if (face.score >= possible_face_score) faces.push_back(face.moved(-corner, 1 / scale));
  }
  return faces;
}

Tensor planar_tensor(const cv::Mat& image) {
  Tensor tensor = Tensor::zeros<float>({1, 3, image.rows, image.cols});
  cv::Mat plane;
  for (int channel = 0; channel < 3; ++channel) {
    cv::Mat target(image.size(), CV_32F, &tensor.values<float>()[channel * image.total()]);
    cv::extractChannel(image, plane, channel);
    plane.convertTo(target, CV_32F);
  }
  return tensor;
}

}  // namespace ipse::face
