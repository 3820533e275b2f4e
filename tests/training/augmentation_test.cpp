#include "training/augmentation.hpp"

#include <opencv2/imgproc.hpp>

#include "support/support.hpp"
#include "training/recipe.hpp"

namespace ipse::test {
namespace {

using training::Augmentation;
using training::Variation;

Tensor noise(const Shape& shape, Random& random) {
  Tensor tensor = Tensor::zeros<float>(shape);
  for (float& value : tensor.values<float>()) {
    value = static_cast<float>(random.uniform());
  }
  return tensor;
}

TEST(Augmentation, NoneChangesNothing) {
  Random random(1);
  const Tensor picture = noise({3, 32, 48}, random);
  const Viewer viewer;
  const Tensor same = training::vary_picture(picture, {viewer, {}, Random(1), random});
  EXPECT_LT((rows_of(same) - rows_of(picture)).abs().maxCoeff(), 1e-5);
}

TEST(Augmentation, DirectionsTurnWithThePicture) {
  // Arrows that point away from the middle still do, however it is turned or mirrored.
  constexpr int side = 33;
  std::vector<Plane> planes{Plane(side, side), Plane(side, side), Plane(side, side),
                            Plane(side, side)};
  for (int i = 0; i < side * side; ++i) {
    const Point way = unit(point({i % side - side / 2, i / side - side / 2}));
    planes[0](i) = way.real();
    planes[1](i) = way.imag();
    planes[2](i) = (way * way).real();
    planes[3](i) = (way * way).imag();
  }
  const Viewer viewer{.input = {}, .directions = {{0, 1}, {2, 2}}};
  for (int seed = 0; seed < 20; ++seed) {
    Random random(seed);
    const Variation variation{viewer, {.rotation = 180, .flip = true}, Random(seed + 50), random};
    const std::vector<Plane> varied = planes_of(training::vary_picture(stacked(planes), variation));
    for (std::size_t k = 0; k < planes.size(); ++k) {
      EXPECT_NEAR(varied[k](12, 26), planes[k](12, 26), 0.03) << seed << ' ' << k;
    }
  }
}

TEST(Augmentation, AMirrorImageIsAnotherPersonUnlessTheTraitSaysOtherwise) {
  for (const bool keeps_identity : {false, true}) {
    const Viewer viewer{.input = {}, .mirror_keeps_identity = keeps_identity};
    Random random(1);
    int mirrored = 0;
    for (int sample = 0; sample < 40; ++sample) {
      mirrored += Variation{viewer, {.flip = true}, Random(7), random}.mirrors() ? 1 : 0;
    }
    EXPECT_EQ(mirrored % 40 != 0, keeps_identity);
  }
}

TEST(Augmentation, AnyAmountsGiveFiniteInputsOfTheRightShape) {
  Random random(1);
  for (const auto& [trait, recipe] : training::Recipe::load("trunks").traits) {
    const Viewer& viewer = *trait_entry(trait).viewer;
    for (int round = 0; round < 30; ++round) {
      const auto any = [&] { return random.uniform(); };
      const Augmentation amounts{any(), 180 * any(), any(), any(), any(), any(), any(), true,
                                 any(), any(),       any(), any(), any(), any(), any()};
      const Variation variation{viewer, training::imitating(amounts), Random(round), random};
      Tensor varied;
      if (viewer.kind == Viewer::Kind::picture) {
        varied = training::vary_picture(noise(viewer.input, random), variation);
      } else if (viewer.kind == Viewer::Kind::trace) {
        varied = training::vary_trace(noise({2, viewer.input[1]}, random), variation);
      } else {
        const Tensor speech = noise({viewer.input[0], 40 + 20 * round}, random);
        varied = training::vary_spectrum(speech, &speech, variation);
      }
      const Tensor input = viewer.finished(varied);
      EXPECT_EQ(input.shape, viewer.input) << trait;
      EXPECT_TRUE(rows_of(input).allFinite()) << trait << ' ' << round;
    }
  }
}

}  // namespace
}  // namespace ipse::test
