#include "modalities/face/sface.hpp"

#include <opencv2/imgproc.hpp>

#include <algorithm>

#include "inference/rewriting.hpp"
#include "modalities/embedding.hpp"
#include "modalities/face/alignment.hpp"

namespace ipse::face {
namespace {

using namespace parameters;

double quality(const AlignedFace& face, double length) {
  return (length - poor_length) / (good_length - poor_length) - face.shortcomings();
}

class Sface : public EmbeddingEncoder {
 public:
  Sface(const ModelFolder& models, const Projection& projection)
      : EmbeddingEncoder(128, projection),
        network_([models] { return models.load(sface_recipe); }) {}

  Gated<Template> encode(const Capture& capture, Findings& findings) const override {
    const auto& face = static_cast<const AlignedFace&>(capture);
    cv::Mat rgb;
    cv::cvtColor(face.image, rgb, cv::COLOR_BGR2RGB);
    Secret<float> embedding = embed(rgb);
    const float strength = length(embedding);
    findings.push_back({"embedding_length", strength});
    if (strength < useless_length) {
      return std::unexpected(Refusal{"face_unclear", "too little of the face can be made out"});
    }
    // The mirror image doubles the cost, and it is the weak faces that make the errors.
    if (strength < mirror_below_length) {
      cv::flip(rgb, rgb, 1);
      std::ranges::transform(embedding, embed(rgb), embedding.begin(), std::plus{});
    }
    return make_template(std::move(embedding), quality(face, strength));
  }

  [[nodiscard]] bool gains_from_centring() const override { return true; }

 private:
  [[nodiscard]] Secret<float> embed(const cv::Mat& rgb) const {
    return {std::from_range, network_->run(planar_tensor(rgb)).at(0).values<float>()};
  }

  Lazy<Network> network_;
};

}  // namespace

constexpr ModelRecipe sface_recipe{
    .name = "sface",
    .revision = 1,
    .prepare =
        [](Graph graph) {
          dequantise_weights(graph);
          fold_batch_norms(graph);
          quantise_dense_layers(graph);
          return graph;
        },
    .question =
        [](const Network& network) {
          return network.run(test_pattern({1, 3, aligned_side, aligned_side}, 128, 100)).at(0);
        }};

std::unique_ptr<TraitEncoder> make_sface(const ModelFolder& models, const Projection& projection) {
  return std::make_unique<Sface>(models, projection);
}

}  // namespace ipse::face
