#include "modalities/face/face.hpp"

#include <algorithm>
#include <cmath>

#include "media/image.hpp"
#include "modalities/face/alignment.hpp"
#include "modalities/face/detection.hpp"
#include "modalities/face/drawing.hpp"
#include "modalities/face/gate.hpp"
#include "modalities/face/selection.hpp"
#include "modalities/face/sface.hpp"
#include "modalities/face/spoiling.hpp"
#include "modalities/face/view.hpp"
#include "pack/networks.hpp"

namespace ipse::face {
namespace {

using namespace parameters;

class Face : public Trait {
 public:
  /// With our own finder.
  explicit Face(ModelFolder models)
      : models_(std::move(models)),
        detector_([] { return Network(read_network(finder_network, {})); }) {}
  /// With YuNet.
  Face(const ModelFolder& models, std::unique_ptr<Face> offline)
      : models_(models), detector_(models), offline_(std::move(offline)) {}

  [[nodiscard]] const Trait& offline() const override { return offline_ ? *offline_ : *this; }

  Gated<std::unique_ptr<Capture>> capture(const Sample& sample, Findings& findings) const override {
    const Picture picture(sample);
    cv::Mat image = picture.decode(first_decode_long_side);

    const std::vector<Detection> faces = detector_.find(image);
    findings.push_back({"faces", static_cast<double>(faces.size())});
    Gated<Detection> subject = select_subject(faces, image.size());
    if (!subject) return std::unexpected(subject.error());

    // A small face in a large photo needs detail that the first decoding skipped.
    const double decoded_side = std::max(image.cols, image.rows);
    const double reduction = picture.long_side() / decoded_side;
    const double extent = aligned_extent(subject->landmarks);
    if (reduction > 1 && extent < aligned_side) {
      const int first_width = image.cols;
      const double wanted = decoded_side * aligned_side / std::max(extent, 8.0);
      image = picture.decode(static_cast<int>(std::ceil(wanted)));
      subject =
          subject->moved({}, static_cast<float>(image.cols) / static_cast<float>(first_width));
    }

    auto face = std::make_unique<AlignedFace>(align(image, *subject, detector_));
    if (!offline_ && face->second_score < own_finders_second_score) return std::unexpected(no_face);
    if (const auto passed = gate(*face, extent * reduction, findings); !passed) {
      return std::unexpected(passed.error());
    }
    return face;
  }

  [[nodiscard]] SecretBytes illustrate(const Sample& sample) const override {
    const cv::Mat image = Picture(sample).decode(first_decode_long_side);
    return png_file(draw(image, detector_.find(image)));
  }

  [[nodiscard]] std::unique_ptr<TraitEncoder> encoder(std::string_view id,
                                                      const Projection& projection) const override {
    return id == sface_id ? make_sface(models_, projection) : nullptr;
  }

  std::vector<SpoiledSample> spoil(const Sample& sample, std::span<const Sample> /*bystanders*/,
                                   Random& random) const override {
    const cv::Mat image = Picture(sample).decode(first_decode_long_side);
    const Gated<Detection> subject = select_subject(detector_.find(image), image.size());
    return subject ? face::spoil(image, subject->landmarks, random) : std::vector<SpoiledSample>{};
  }

 private:
  ModelFolder models_;
  Detector detector_;
  std::unique_ptr<Face> offline_;
};

}  // namespace

TraitEntry entry() {
  return {.info = {"face", "JPEG, PNG, WebP, TIFF, BMP or PGM"},
          .models = {&yunet_recipe, &sface_recipe},
          .make = [](const ModelFolder& models) -> std::unique_ptr<Trait> {
            return std::make_unique<Face>(models, std::make_unique<Face>(models));
          },
          .viewer = &viewer()};
}

}  // namespace ipse::face
