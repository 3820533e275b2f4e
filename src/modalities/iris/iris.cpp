#include "modalities/iris/iris.hpp"

#include "media/image.hpp"
#include "modalities/iris/drawing.hpp"
#include "modalities/iris/encoder.hpp"
#include "modalities/iris/gate.hpp"
#include "modalities/iris/parameters.hpp"
#include "modalities/iris/segmentation.hpp"
#include "modalities/iris/spoiling.hpp"
#include "modalities/iris/unwrapping.hpp"
#include "modalities/iris/view.hpp"
#include "modalities/picture_gate.hpp"

namespace ipse::iris {
namespace {

using namespace parameters;

Gated<Eye> find_eye(const Sample& sample) {
  const cv::Mat image = Picture(sample).decode_any_colour(decode_long_side);
  return check_picture(image, least_side).transform([&] { return segment(image); });
}

class Iris : public Trait {
 public:
  Gated<std::unique_ptr<Capture>> capture(const Sample& sample, Findings& findings) const override {
    const Gated<Eye> eye = find_eye(sample);
    if (!eye) return std::unexpected(eye.error());
    auto sheet = std::make_unique<Sheet>(unwrap(*eye));
    if (const auto passed = gate(*eye, *sheet, findings); !passed) {
      return std::unexpected(passed.error());
    }
    return sheet;
  }

  [[nodiscard]] SecretBytes illustrate(const Sample& sample) const override {
    const Gated<Eye> eye = find_eye(sample);
    return png_file(eye ? draw(*eye, unwrap(*eye)) : thumbnail(sample));
  }

  [[nodiscard]] std::unique_ptr<TraitEncoder> encoder(
      std::string_view id, const Projection& /*projection*/) const override {
    return id == encoder_id ? make_encoder() : nullptr;
  }

  std::vector<SpoiledSample> spoil(const Sample& sample, std::span<const Sample> /*bystanders*/,
                                   Random& random) const override {
    const Gated<Eye> eye = find_eye(sample);
    return eye ? iris::spoil(*eye, random) : std::vector<SpoiledSample>{};
  }
};

}  // namespace

TraitEntry entry() {
  return {.info = {.name = "iris",
                   .formats = "A close-up of one eye, in near infrared or in colour",
                   .instance = "eye",
                   .most_instances = 2},
          .models = {},
          .make = make_without_models<Iris>,
          .viewer = &viewer()};
}

}  // namespace ipse::iris
