#include "ipse/encoder.hpp"

#include <algorithm>

#include "auth/engine.hpp"
#include "core/fail.hpp"
#include "core/text.hpp"
#include "media/sample_content.hpp"

namespace ipse {

Encoder::Encoder(const Options& options) : engine_(std::make_shared<Engine>(options)) {}

Encoding Encoder::encode(const Sample& sample) const {
  return engine_->encode(sample, engine_->encoder_for(sample.trait()));
}

std::vector<float> Encoder::features(const Template& encoded) const {
  return {std::from_range, engine_->encoder(encoded.encoder).encoder->features(encoded)};
}

SecretBytes Encoder::record(const Template& encoded, std::string_view format) const {
  const TunedEncoder& tuned = engine_->encoder(encoded.encoder);
  const auto& formats = trait_entry(tuned.trait).info.records;
  if (!std::ranges::contains(formats, format)) {
    fail(ErrorCode::invalid_argument, "{} has no record format \"{}\"; it has {}", tuned.trait,
         format, formats.empty() ? "none" : join(formats));
  }
  return tuned.encoder->record(encoded, format);
}

SecretBytes Encoder::illustrate(const Sample& sample) const {
  return naming(sample.name(),
                [&] { return engine_->trait(sample.trait()).illustrate(loaded(sample)); });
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
