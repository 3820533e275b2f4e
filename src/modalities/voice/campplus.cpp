#include "modalities/voice/campplus.hpp"

#include <algorithm>
#include <cmath>

#include "core/lazy.hpp"
#include "modalities/embedding.hpp"
#include "modalities/voice/campplus_graph.hpp"
#include "modalities/voice/parameters.hpp"
#include "pack/model_folder.hpp"

namespace ipse::voice {
namespace {

using namespace parameters;

double quality(const Speech& speech, double length) {
  const double loss =
      loss_by_brevity * (1 / std::sqrt(speech.seconds) - 1 / std::sqrt(usual_seconds)) +
      loss_by_weakness * std::log(usual_length / length) +
      loss_by_narrowness * std::max(0.0, usual_high_band_level - speech.high_band_level);
  return usual_quality - quality_per_cosine * loss;
}

class Campplus : public EmbeddingEncoder {
 public:
  Campplus(const ModelFolder& models, const Projection& projection)
      : EmbeddingEncoder(192, projection),
        network_([models] { return models.load(campplus_recipe); }) {}

  Gated<Template> encode(const Capture& capture, Findings& findings) const override {
    const auto& speech = static_cast<const Speech&>(capture);
    const RowMatrix& frames = speech.filterbanks;
    const Series mean = frames.colwise().mean();
    Tensor input = Tensor::zeros<float>({frames.rows(), frames.cols()});
    RowMatrix::Map(input.values<float>().data(), frames.rows(), frames.cols()) =
        frames.rowwise() - mean;

    Secret<float> embedding(std::from_range,
                            network_->run(campplus_inputs(std::move(input))).at(0).values<float>());
    const float strength = length(embedding);
    findings.push_back({"embedding_length", strength});
    if (strength > wild_length) {
      return std::unexpected(Refusal{"voice_unclear", "the voice cannot be made out"});
    }
    return make_template(std::move(embedding), quality(speech, strength));
  }

  // The average voice differs too much between languages and microphones.
  [[nodiscard]] bool gains_from_centring() const override { return false; }

 private:
  Lazy<Network> network_;
};

}  // namespace

constexpr ModelRecipe campplus_recipe{
    .name = "campplus",
    .revision = 2,
    .prepare = rebuild_campplus,
    .question = [](const Network& network) {
      return network.run(campplus_inputs(test_pattern({333, 80}, 0, 3))).at(0);
    }};

std::unique_ptr<TraitEncoder> make_campplus(const ModelFolder& models,
                                            const Projection& projection) {
  return std::make_unique<Campplus>(models, projection);
}

}  // namespace ipse::voice
