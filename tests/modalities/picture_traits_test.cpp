#include <opencv2/imgcodecs.hpp>

#include <map>

#include "core/parallel.hpp"
#include "support/pictures.hpp"
#include "synthetic/eye.hpp"
#include "synthetic/fundus.hpp"

// What holds alike for fingerprints, irises and retinas.
namespace ipse::test {
namespace {

cv::Mat picture_of(const std::string& trait, int attempt = 1) {
  if (trait == "fingerprint") return print_picture(1, attempt);
  return trait == "iris" ? synthetic::Eye(1).shoot(attempt).picture
                         : synthetic::Fundus(1).shoot(attempt);
}

class PictureTrait : public WithoutModels, public testing::WithParamInterface<std::string> {
 protected:
  static Sample sample(const cv::Mat& picture) { return sample_of(GetParam(), picture); }
};

INSTANTIATE_TEST_SUITE_P(Each, PictureTrait, testing::Values("fingerprint", "iris", "retina"),
                         [](const auto& each) { return each.param; });

TEST_P(PictureTrait, ABlankOrAScrapIsRefusedWithItsCause) {
  for (const int shade : {0, 128, 255}) {
    EXPECT_EQ(refusal(sample(cv::Mat(480, 640, CV_8U, shade))), "blank");
  }
  const cv::Mat picture = picture_of(GetParam());
  EXPECT_EQ(refusal(sample(picture(cv::Rect(140, 180, 40, 40)))), "picture_too_small");
  EXPECT_EQ(refusal(sample(picture.row(200))), "picture_too_small");
}

TEST_P(PictureTrait, NoiseOfAnyGrainAndShapeIsRefused) {
  Random random(1);
  for (int round = 0; round < 24; ++round) {
    const cv::Size size{64 + static_cast<int>(random.index(700)),
                        64 + static_cast<int>(random.index(700))};
    EXPECT_NE(refusal(sample(noise_picture(size, static_cast<float>(1 + round), round))), "")
        << round;
  }
}

TEST_P(PictureTrait, TheOtherTraitsAreRefused) {
  for (const std::string other : {"fingerprint", "iris", "retina"}) {
    EXPECT_EQ(refusal(sample(picture_of(other))).empty(), other == GetParam()) << other;
  }
}

TEST_P(PictureTrait, FacesAreRefused) {
  if (!fs::is_directory(data_folder())) GTEST_SKIP() << "no real samples; set IPSE_DATA";
  int faces = 0;
  for (const auto& entry : fs::recursive_directory_iterator(data_folder() / "av-voxceleb")) {
    const fs::path& file = entry.path();
    if (!file.string().ends_with("_1.jpg")) continue;
    EXPECT_NE(refusal(Sample::from_file(GetParam(), file)), "") << file;
    ++faces;
  }
  EXPECT_GT(faces, 100);
}

TEST_P(PictureTrait, WhatWasFoundIsDrawnEvenWhenRefused) {
  const auto drawing = [&](const cv::Mat& picture) {
    return cv::imdecode(Bytes(std::from_range, encoder_.illustrate(sample(picture))),
                        cv::IMREAD_UNCHANGED);
  };
  const cv::Mat found = drawing(to_grey(picture_of(GetParam())));
  EXPECT_GT(cv::countNonZero(to_grey(cv::abs(found - to_bgr(to_grey(found)))) > 20), 1000);
  EXPECT_FALSE(drawing(noise_picture({200, 100}, 3, 1)).empty());
  EXPECT_FALSE(drawing(cv::Mat(3, 3, CV_8U, cv::Scalar(0))).empty());
}

TEST_P(PictureTrait, ManyThreadsGetTheSameTemplateAndScore) {
  const Sample one = sample(picture_of(GetParam()));
  std::vector<Template> templates(4);
  parallel_for(templates.size(), 4, [&](std::size_t i) { templates[i] = encoded(one); });
  EXPECT_THAT(templates, testing::Each(templates[0]));
  std::vector<double> scores(4);
  parallel_for(scores.size(), 4, [&](std::size_t i) {
    scores[i] = encoder_.compare(templates, std::span(templates).first(1)).llr.value;
  });
  EXPECT_THAT(scores, testing::Each(scores[0]));
}

using RealPictures = WithRealSamples;

TEST_F(RealPictures, ErrorsStayBelowTheBestPeers) {
  const std::map<std::string, double> peers{{"fingerprint-neurotech", 0.0009},
                                            {"iris-utiris-nir", 0.014},
                                            {"iris-upol", 0.0574},
                                            {"retina-ridb", 0.01}};
  for (const auto& [set, peer] : peers) {
    const Figures figures = evaluate({.path = data_folder() / set, .split = "test"}).figures.at(0);
    EXPECT_LT(figures.eer.value_or(1), peer) << set;
    EXPECT_LE(figures.impostors_accepted.value_or(1), 1e-4) << set;
  }
}

// Impostors let in are not counted here, as two of its databases seem to share a finger.
TEST_F(RealPictures, FingerprintErrorsStayUnderHalfOfTheBestPeers) {
  const Report report = evaluate({.path = data_folder() / "fingerprint-fvc", .split = "test"});
  EXPECT_LT(report.figures.at(0).eer.value_or(1), 0.027);
}

}  // namespace
}  // namespace ipse::test
