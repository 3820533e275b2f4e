#include "modalities/trait.hpp"

#include <algorithm>

#include "core/bytes.hpp"
#include "core/fail.hpp"

namespace ipse {

Secret<float> TraitEncoder::features(const Template& encoded) const {
  return ByteReader(encoded.bytes, ErrorCode::invalid_argument).floats();
}

SecretBytes TraitEncoder::record(const Template& encoded, std::string_view format) const {
  fail(ErrorCode::invalid_argument, "{} writes no {} record", encoded.encoder, format);
}

Template TraitEncoder::make_template(SecretBytes bytes, double quality) {
  Template result;
  result.bytes = std::move(bytes);
  result.quality = static_cast<float>(std::clamp(quality, 0.0, 1.0));
  return result;
}

SecretBytes Trait::illustrate(const Sample& sample) const {
  fail(ErrorCode::invalid_argument, "there is no picture to draw of a {} sample", sample.trait());
}

}  // namespace ipse
