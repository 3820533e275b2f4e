#include <opencv2/imgproc.hpp>

#include "modalities/picture_spoiling.hpp"
#include "modalities/retina/registration.hpp"
#include "support/pictures.hpp"
#include "synthetic/fundus.hpp"

namespace ipse::test {
namespace {

using ipse::retina::Chart;
using ipse::retina::Vessels;
using synthetic::Fundus;

using Retina = WithoutModels;

Sample shot(const cv::Mat& picture) {
  return sample_of("retina", picture);
}

TEST_F(Retina, MatchesItsOwnEyeAndNoOther) {
  for (int eye = 1; eye <= 5; ++eye) {
    EXPECT_TRUE(accepts(retina(eye, 1), retina(eye, 2))) << eye;
    EXPECT_LT(llr(retina(eye, 1), retina(eye + 1, 2)), 0) << eye;
  }
}

TEST_F(Retina, SizeTiltFramingAndColourDoNotMatter) {
  const cv::Mat picture = Fundus(1).shoot(2);
  cv::Mat green;
  cv::extractChannel(picture, green, 1);
  for (const cv::Mat& other : {rescale(picture, 0.7), rescale(picture, 4), turned(picture, 12),
                               picture.rowRange(60, 450), green}) {
    EXPECT_TRUE(accepts(retina(1, 1), shot(other))) << other.size();
  }
}

TEST_F(Retina, TheGateNamesWhatIsWrong) {
  const cv::Mat picture = Fundus(1).shoot(1);
  EXPECT_EQ(refusal(shot(picture(cv::Rect(200, 130, 250, 250)))), "no_fundus");
  EXPECT_EQ(refusal(shot(rescale(picture, 0.3))), "picture_too_small");

  cv::Mat1b plain(512, 512, uchar{0});
  cv::circle(plain, {256, 256}, 240, 120, cv::FILLED);
  Random random(1);
  EXPECT_EQ(refusal(shot(dimmed(plain, 1, 0, 2, random))), "too_few_vessels");
}

TEST_F(Retina, RegistrationUndoesAnyModestTurnShiftScaleAndBend) {
  const Vessels vessels = Vessels::from_bytes(encoded(retina(2, 1)).bytes);
  const Chart chart(vessels);
  const float perfect = match(chart, chart);
  Random random(1);
  for (int round = 0; round < 30; ++round) {
    const auto any = [&](double reach) {
      return static_cast<float>(random.uniform(-reach, reach));
    };
    const float angle = any(0.35);
    const Point turn = std::polar(1 + any(0.04), angle);
    const Point shift{any(60), any(60)};
    const Point bend{any(5e-5), any(5e-5)};
    Vessels moved = vessels;
    for (auto& [place, across] : moved.points) {
      place = place * turn + shift + bend * place * place;
      across = std::fmod(across + angle + pi, pi);
    }
    EXPECT_GT(match(chart, Chart(moved)), 0.7 * perfect) << round;
  }
  EXPECT_EQ(match(chart, Chart(Vessels{})), 0);
}

}  // namespace
}  // namespace ipse::test
