#include "modalities/iris/encoder.hpp"

#include <ranges>

#include "modalities/impressions.hpp"
#include "modalities/iris/matching.hpp"

namespace ipse::iris {
namespace {

class IrisCode : public ImpressionEncoder<Turnable> {
 public:
  Gated<Template> encode(const Capture& capture, Findings& /*findings*/) const override {
    const auto& sheet = static_cast<const Sheet&>(capture);
    return make_template(make_code(sheet).to_bytes(), sheet.quality);
  }

  /// 1 or -1 for each bit, and 0 where it is masked.
  [[nodiscard]] Secret<float> features(const Template& encoded) const override {
    const Code code = Code::from_bytes(encoded.bytes);
    Secret<float> values;
    for (const auto& [bits, mask] : std::views::zip(code.bits, code.mask)) {
      for (std::uint64_t bit = 1; bit != 0; bit <<= 1U) {
        const float sign = (bits & bit) != 0 ? 1 : -1;
        values.push_back((mask & bit) != 0 ? sign : 0);
      }
    }
    return values;
  }

  [[nodiscard]] std::size_t affordable_trials(std::size_t references) const override {
    return 2'000'000 / references;
  }

 protected:
  [[nodiscard]] std::unique_ptr<Turnable> make_impression(ByteView bytes) const override {
    return std::make_unique<Turnable>(Code::from_bytes(bytes));
  }
};

}  // namespace

std::unique_ptr<TraitEncoder> make_encoder() {
  return std::make_unique<IrisCode>();
}

}  // namespace ipse::iris
