#include "modalities/retina/encoder.hpp"

#include "modalities/impressions.hpp"
#include "modalities/retina/parameters.hpp"
#include "modalities/retina/registration.hpp"

namespace ipse::retina {
namespace {

class VesselTree : public ImpressionEncoder<Chart> {
 public:
  Gated<Template> encode(const Capture& capture, Findings& /*findings*/) const override {
    const auto& vessels = static_cast<const Vessels&>(capture);
    return make_template(vessels.to_bytes(),
                         static_cast<float>(vessels.clear_points) / parameters::ample_clear_points);
  }

  [[nodiscard]] Secret<float> features(const Template& encoded) const override {
    Secret<float> values;
    for (const auto& [place, angle] : Vessels::from_bytes(encoded.bytes).points) {
      values.insert(values.end(), {place.real(), place.imag(), angle * 180 / pi});
    }
    return values;
  }

 protected:
  [[nodiscard]] std::unique_ptr<Chart> make_impression(ByteView bytes) const override {
    return std::make_unique<Chart>(Vessels::from_bytes(bytes));
  }
};

}  // namespace

std::unique_ptr<TraitEncoder> make_encoder() {
  return std::make_unique<VesselTree>();
}

}  // namespace ipse::retina
