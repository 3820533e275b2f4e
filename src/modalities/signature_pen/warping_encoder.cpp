#include "modalities/signature_pen/warping_encoder.hpp"

#include <algorithm>
#include <cmath>

#include "core/bytes.hpp"
#include "core/fail.hpp"
#include "core/lazy.hpp"
#include "modalities/signature_pen/differences.hpp"
#include "modalities/signature_pen/parameters.hpp"

namespace ipse::signature_pen {
namespace {

using namespace parameters;

struct Writer : Prepared {
  std::vector<TimeFunctions> signatures;
  // Which of the two is needed depends on the probe.
  Lazy<std::optional<Differences>> spread_with_pressure{
      [this] { return spread(signatures, true); }};
  Lazy<std::optional<Differences>> spread_without{[this] { return spread(signatures, false); }};
};

/// A template is floats: the seconds, every x, every y, and every pressure if there is any.
Signature parse(const Secret<float>& values) {
  const Eigen::Map<const Series> all(values.data(), std::ssize(values));
  if (all.size() != 1 + 2 * points && all.size() != 1 + 3 * points) {
    fail(ErrorCode::invalid_argument, "a pen template has the wrong size");
  }
  Signature signature;
  signature.seconds = all[0];
  signature.x = all.segment(1, points);
  signature.y = all.segment(1 + points, points);
  signature.pressure = all.tail(all.size() - (1 + 2 * points));
  return signature;
}

float quality(bool time, bool pressure) {
  return quality_of_shape + (time ? quality_of_time : 0) + (pressure ? quality_of_pressure : 0);
}

float score(const Differences& found, const std::optional<Differences>& spread, float slower,
            const Weights& weights) {
  const auto weighted = [](const Differences& values, const std::array<float, 4>& by) {
    return ((values + difference_floor).log() * Differences(by.data())).sum();
  };
  const float allowance = spread ? weights.spread_offset + weighted(*spread, weights.spread) : 0;
  return weights.offset - weighted(found, weights.differences) -
         weights.slowness * std::log(slower + difference_floor) +
         std::clamp(allowance, -most_allowance, most_allowance);
}

class WarpingEncoder : public TraitEncoder {
 public:
  Gated<Template> encode(const Capture& capture, Findings& /*findings*/) const override {
    const auto& signature = static_cast<const Signature&>(capture);
    ByteWriter writer;
    writer.write(signature.seconds);
    for (const Series* channel : {&signature.x, &signature.y, &signature.pressure}) {
      writer.raw(bytes_of(*channel));
    }
    return make_template(writer.bytes(),
                         quality(signature.seconds > 0, signature.pressure.size() > 0));
  }

  [[nodiscard]] std::unique_ptr<Prepared> prepare(
      std::span<const Template> templates) const override {
    auto writer = std::make_unique<Writer>();
    std::vector<TimeFunctions>& signatures = writer->signatures;
    for (const Template& one : templates) {
      const TimeFunctions functions(parse(features(one)));
      signatures.push_back(signatures.empty() ? functions : functions.oriented_like(signatures[0]));
    }
    return writer;
  }

  [[nodiscard]] Comparison compare(const Prepared& references,
                                   const Prepared& probe) const override {
    const auto& writer = static_cast<const Writer&>(references);
    const TimeFunctions signature =
        static_cast<const Writer&>(probe).signatures[0].oriented_like(writer.signatures[0]);
    // A channel that one signature lacks is used in none.
    const bool pressure = signature.has_pressure() &&
                          std::ranges::all_of(writer.signatures, &TimeFunctions::has_pressure);
    const std::optional<float> slower = slowness(writer.signatures, signature);
    const float shared = quality(slower.has_value(), pressure);
    return {.score = score(differences(writer.signatures, signature, pressure),
                           pressure ? *writer.spread_with_pressure : *writer.spread_without,
                           slower.value_or(unknown_slowness),
                           pressure ? full_weights : pressureless_weights),
            .poorer = shared,
            .better = shared};
  }
};

}  // namespace

std::unique_ptr<TraitEncoder> make_warping_encoder() {
  return std::make_unique<WarpingEncoder>();
}

}  // namespace ipse::signature_pen
