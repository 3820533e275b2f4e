#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "media/image.hpp"
#include "modalities/face/selection.hpp"
#include "support/heic_files.hpp"
#include "support/media_files.hpp"
#include "support/support.hpp"

namespace ipse::test {
namespace {

TEST(FaceSelection, TakesOnlyAFaceThatStandsOut) {
  const auto chosen = [](const std::vector<std::pair<float, float>>& places_and_sizes) {
    std::vector<face::Detection> faces;
    faces.reserve(places_and_sizes.size());
    for (const auto& [x, size] : places_and_sizes) {
      faces.push_back({0.9F, {x, 50}, size, {}});
    }
    const auto subject = face::select_subject(faces, {100, 100});
    return subject ? std::format("{}", subject->centre.x) : std::string(subject.error().code);
  };
  EXPECT_EQ(chosen({}), "no_face");
  EXPECT_EQ(chosen({{10, 9}}), "10");
  EXPECT_EQ(chosen({{90, 35}, {50, 30}}), "50");
  EXPECT_EQ(chosen({{50, 10}, {65, 40}}), "65");
  EXPECT_EQ(chosen({{30, 30}, {70, 27}}), "several_faces");
}

using Faceless = WithModels;

TEST_F(Faceless, BlankAndNoisyPicturesAreRefused) {
  for (const cv::Size size : {cv::Size(1, 1), {250, 250}, {3000, 2}}) {
    EXPECT_EQ(refusal(face_in_memory(cv::Mat(size, CV_8UC3, cv::Scalar::all(128)))), "no_face");
  }
  cv::RNG random(1);
  for (const double grain : {0.3, 2.0, 6.0, 15.0}) {
    cv::Mat noise(250, 250, CV_8UC3);
    random.fill(noise, cv::RNG::UNIFORM, 0, 256);
    cv::GaussianBlur(noise, noise, {}, grain);
    cv::normalize(noise, noise, 0, 255, cv::NORM_MINMAX);
    EXPECT_NE(refusal(face_in_memory(noise)), "") << grain;
  }
}

class Face : public WithRealPeople {
 protected:
  static fs::path file(const std::string& stem) {
    return data_folder() / "av-voxceleb" / stem.substr(0, 5) / (stem + ".jpg");
  }

  [[nodiscard]] double likeness_of(ByteView other) const {
    return likeness(Sample::face(file("vc002_1")), Sample::from_bytes("face", other));
  }

  /// The portrait, `side` pixels wide, on a plain ground.
  static cv::Mat placed(cv::Size picture, cv::Point corner, int side) {
    cv::Mat canvas(picture, CV_8UC3, cv::Scalar(90, 110, 100));
    const cv::Mat scaled = rescale(portrait(), side / 224.0);
    scaled.copyTo(canvas(cv::Rect(corner, scaled.size())));
    return canvas;
  }

  static cv::Mat portrait() { return cv::imread(file("vc002_1")); }
};

TEST_F(Face, AFileAndABufferAgreeExactly) {
  cv::Mat rgb;
  cv::cvtColor(portrait(), rgb, cv::COLOR_BGR2RGB);
  const Sample buffer =
      Sample::face({{rgb.data, rgb.total() * 3}, rgb.cols, rgb.rows, PixelFormat::rgb});
  EXPECT_EQ(encoded(buffer), encoded(Sample::face(file("vc002_1"))));
}

TEST_F(Face, EveryExifOrientationGivesTheSameFace) {
  for (int orientation = 1; orientation <= 8; ++orientation) {
    EXPECT_GT(likeness_of(oriented_file(".jpg", portrait(), orientation)), 0.98) << orientation;
  }
}

TEST_F(Face, APhonesHeicGivesTheSameFaceEvenIfItIsSmallInThePhoto) {
  cv::Mat stored;
  cv::rotate(placed({1200, 1800}, {700, 400}, 224), stored, cv::ROTATE_90_COUNTERCLOCKWISE);
  EXPECT_GT(likeness_of(HeicMaker(stored, {.tile_side = 512}).file(6)), 0.9);
}

TEST_F(Face, IsFoundFromATightCropToFortyEightMegapixels) {
  EXPECT_EQ(refusal(Sample::face(data_folder() / "face-orl/s1/1.pgm")), "");
  EXPECT_GT(likeness_of(image_file(".png", portrait()(cv::Rect(45, 45, 135, 155)))), 0.75);
  EXPECT_GT(likeness_of(image_file(".jpg", placed({8000, 6000}, {2000, 1000}, 4000))), 0.95);
  EXPECT_GT(likeness_of(image_file(".jpg", placed({4000, 3000}, {3000, 400}, 224))), 0.9);
}

TEST_F(Face, ATiltedHeadIsSetUpright) {
  cv::Mat tilted;
  const cv::Matx23d by_25_degrees(0.906, 0.423, -12, -0.423, 0.906, 82);
  cv::warpAffine(placed({400, 400}, {88, 88}, 224), tilted, by_25_degrees, {400, 400});
  EXPECT_GT(likeness_of(image_file(".png", tilted)), 0.9);
}

TEST_F(Face, APairIsRefusedButABystanderIsIgnored) {
  const cv::Mat other = cv::imread(file("vc004_1"));
  cv::Mat pair;
  cv::hconcat(portrait(), other, pair);
  EXPECT_EQ(refusal(face_in_memory(pair)), "several_faces");

  const cv::Mat with_bystander = placed({500, 300}, {138, 38}, 224);
  rescale(other, 0.5).copyTo(with_bystander(cv::Rect(380, 90, 112, 112)));
  EXPECT_GT(likeness_of(image_file(".png", with_bystander)), 0.95);
}

TEST_F(Face, APoorOneCountsForLessAndAUselessOneIsRefused) {
  const auto blurred = [](double sigma) {
    cv::Mat result;
    cv::GaussianBlur(portrait(), result, {}, sigma);
    return face_in_memory(result);
  };
  const std::array sharp = {encoded(face_in_memory(portrait()))};
  const std::array soft = {encoded(blurred(5))};
  EXPECT_LT(soft[0].quality, sharp[0].quality - 0.2);
  EXPECT_LT(encoder_.compare(soft, soft).llr, encoder_.compare(sharp, sharp).llr);
  EXPECT_NE(refusal(blurred(14)), "");
  EXPECT_NE(refusal(face_in_memory(portrait() / 60)), "");
  EXPECT_NE(refusal(face_in_memory(rescale(portrait(), 0.08))), "");
}

}  // namespace
}  // namespace ipse::test
