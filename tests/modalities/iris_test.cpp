#include <opencv2/imgproc.hpp>

#include "modalities/iris/matching.hpp"
#include "modalities/iris/parameters.hpp"
#include "modalities/iris/segmentation.hpp"
#include "modalities/picture_spoiling.hpp"
#include "support/pictures.hpp"
#include "synthetic/eye.hpp"

namespace ipse::test {
namespace {

using ipse::iris::Code;
using ipse::iris::Turnable;
using ipse::iris::parameters::code_columns;
using synthetic::Eye;
using synthetic::Light;

using Iris = WithoutModels;

Sample shot(const cv::Mat& picture) {
  return sample_of("iris", picture);
}

/// All of its first `columns` show.
Code random_code(Random& random, int columns = code_columns) {
  Code code;
  for (int column = 0; column < code_columns; ++column) {
    code.bits.push_back(random.bits());
    code.mask.push_back(column < columns ? ~0ULL : 0);
  }
  return code;
}

TEST_F(Iris, MatchesItsOwnEyeAndNoOtherInEitherLight) {
  for (int eye = 1; eye <= 6; ++eye) {
    const Light light = eye % 2 == 0 ? Light::visible : Light::near_infrared;
    EXPECT_TRUE(accepts(iris(eye, 1), shot(Eye(eye).shoot(2, light).picture))) << eye;
    EXPECT_LT(llr(iris(eye, 1), shot(Eye(eye + 1).shoot(2, light).picture)), 0) << eye;
  }
}

TEST_F(Iris, FindsBothBoundariesThoughTheirCentresDiffer) {
  for (int eye = 1; eye <= 6; ++eye) {
    const synthetic::EyeShot truth = Eye(eye).shoot(1);
    const ipse::iris::Eye found = ipse::iris::segment(truth.picture);
    EXPECT_NEAR(found.diameter, 2 * truth.iris_radius, 0.04 * found.diameter);
    EXPECT_NEAR(found.pupil.radius / found.limbus.radius, truth.pupil_radius / truth.iris_radius,
                0.015);
    const Point offset = (found.pupil.centre - found.limbus.centre) / found.limbus.radius;
    const Point error = offset - (truth.pupil_centre - truth.iris_centre) / truth.iris_radius;
    EXPECT_LT(std::abs(error.real()), 0.015);
    EXPECT_LT(std::abs(error.imag()), 0.04);  // The lids hide the top and the bottom.
  }
}

TEST_F(Iris, AnyUsualSizeAndATiltedHeadMatch) {
  const cv::Mat picture = Eye(1).shoot(2).picture;
  for (const double factor : {0.45, 3.0}) {
    EXPECT_TRUE(accepts(iris(1, 1), shot(rescale(picture, factor)))) << factor;
  }
  cv::Mat wide;
  cv::copyMakeBorder(picture, wide, 100, 500, 900, 380, cv::BORDER_REPLICATE);
  EXPECT_TRUE(accepts(iris(1, 1), shot(wide)));
  EXPECT_TRUE(accepts(iris(1, 1), shot(turned(picture, 15))));
}

TEST_F(Iris, LidsAreMaskedAndTheEvidenceShrinks) {
  const Sample narrow = shot(Eye(1).shoot(2, Light::near_infrared, 0.55F).picture);
  EXPECT_LT(finding(narrow, "visible"), finding(iris(1, 2), "visible") - 0.2);
  EXPECT_LT(llr(iris(1, 1), narrow), llr(iris(1, 1), iris(1, 2)));
  EXPECT_FALSE(accepts(narrow, shot(Eye(2).shoot(2, Light::near_infrared, 0.55F).picture)));
}

TEST_F(Iris, TheGateNamesWhatIsWrong) {
  const cv::Mat picture = Eye(1).shoot(1).picture;
  EXPECT_EQ(refusal(shot(defocused(picture, 7))), "blurred");
  EXPECT_EQ(refusal(shot(rescale(picture, 0.22))), "iris_too_small");
  EXPECT_THAT(refusal(shot(Eye(1).shoot(1, Light::near_infrared, 0.15F).picture)),
              testing::AnyOf("iris_hidden", "no_iris"));

  cv::Mat1b featureless(480, 640, 200);
  cv::circle(featureless, {320, 240}, 120, 100, cv::FILLED, cv::LINE_AA);
  cv::circle(featureless, {320, 240}, 45, 10, cv::FILLED, cv::LINE_AA);
  EXPECT_EQ(refusal(shot(featureless)), "blurred");
}

TEST(IrisCode, TheScoreIsTheSameAtAnyTurnWithinReach) {
  Random random(1);
  const Code code = random_code(random);
  for (const int turn : {1, 9, 22, code_columns - 22}) {
    Code other = code;
    std::ranges::rotate(other.bits, other.bits.begin() + turn);
    EXPECT_NEAR(match(Turnable(code), Turnable(other)), match(Turnable(code), Turnable(code)),
                0.01);
  }
}

TEST(IrisCode, ASmallOverlapCannotScoreHighlyAndNoOverlapScoresNothing) {
  Random random(2);
  const Turnable whole(random_code(random));
  float before = -1;
  for (const int columns : {0, 1, 8, 64, 256}) {
    Random same(2);
    const float score = match(whole, Turnable(random_code(same, columns)));
    EXPECT_GT(score, before);
    EXPECT_LE(score, std::sqrt(64.0 * columns));
    before = score;
  }
}

TEST(IrisCode, CodesThatOnlyRepeatThemselvesProveLittle) {
  const Code blank{Secret<std::uint64_t>(code_columns, 0),
                   Secret<std::uint64_t>(code_columns, ~0ULL)};
  Random random(3);
  const Turnable rich(random_code(random));
  EXPECT_LT(match(Turnable(blank), Turnable(blank)), match(rich, rich) / 8);
}

}  // namespace
}  // namespace ipse::test
