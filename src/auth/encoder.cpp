#include "ipse/encoder.hpp"

#include "auth/engine.hpp"
#include "core/fail.hpp"

namespace ipse {

Encoder::Encoder(const Options& options) : engine_(std::make_shared<Engine>(options)) {}

Encoding Encoder::encode(const Sample& sample) const {
  return engine_->encode(sample, engine_->encoder_for(sample.trait()));
}

std::vector<float> Encoder::features(const Template& encoded) const {
  return {std::from_range, engine_->encoder(encoded.encoder).encoder->features(encoded)};
}

Evidence Encoder::compare(std::span<const Template> references,
                          std::span<const Template> probes) const {
  const References prepared = engine_->references(references);
  if (!probes.empty() && probes[0].encoder != references[0].encoder) {
    fail(ErrorCode::invalid_argument, "a template of {} cannot be compared with one of {}",
         probes[0].encoder, references[0].encoder);
  }
  return prepared.compare(engine_->probes(probes));
}

}  // namespace ipse
