#include "modalities/fingerprint/encoder.hpp"

#include <algorithm>
#include <cmath>

#include "core/lazy.hpp"
#include "modalities/fingerprint/matching.hpp"
#include "modalities/fingerprint/records.hpp"
#include "modalities/impressions.hpp"

namespace ipse::fingerprint {
namespace {

using namespace parameters;

struct Impression {
  explicit Impression(const Print& print)
      : source(print.source),
        period(print.mean_period()),
        as_scanned(print, 1),
        by_ridges([print, this] { return Layout(print, usual_period / period); }) {}

  Print::Source source;
  float period;
  Layout as_scanned;
  Lazy<Layout> by_ridges;  ///< Scaled to the usual period.
};

/// A guessed resolution may be wrong. Where the ridges' periods say so, they set the scale.
float match(const Impression& a, const Impression& b) {
  const auto either = [&](Print::Source source) {
    return a.source == source || b.source == source;
  };
  const bool rescale = either(Print::Source::unscaled_picture) && !either(Print::Source::record) &&
                       std::max(a.period / b.period, b.period / a.period) > same_scale_ratio;
  return rescale ? match(*a.by_ridges, *b.by_ridges) : match(a.as_scanned, b.as_scanned);
}

class RidgeWave : public ImpressionEncoder<Impression> {
 public:
  Gated<Template> encode(const Capture& capture, Findings& /*findings*/) const override {
    const auto& print = static_cast<const Print&>(capture);
    return make_template(print.to_bytes(), print.quality());
  }

  [[nodiscard]] Secret<float> features(const Template& encoded) const override {
    const Print print = Print::from_bytes(encoded.bytes);
    Secret<float> values;
    for (const Minutia& minutia : print.minutiae) {
      const Point place = minutia.place + point(print.origin);
      const float degrees = std::fmod(360 - std::arg(minutia.direction) * 180 / pi, 360.0F);
      values.insert(values.end(), {place.real(), place.imag(), degrees, minutia.quality});
    }
    return values;
  }

  [[nodiscard]] SecretBytes record(const Template& encoded,
                                   std::string_view format) const override {
    return write_record(Print::from_bytes(encoded.bytes),
                        format == "ansi" ? Standard::ansi : Standard::iso);
  }

  [[nodiscard]] std::size_t affordable_trials(std::size_t references) const override {
    return 200'000 / references;
  }

 protected:
  [[nodiscard]] std::unique_ptr<Impression> make_impression(ByteView bytes) const override {
    return std::make_unique<Impression>(Print::from_bytes(bytes));
  }
};

}  // namespace

std::unique_ptr<TraitEncoder> make_encoder() {
  return std::make_unique<RidgeWave>();
}

}  // namespace ipse::fingerprint
