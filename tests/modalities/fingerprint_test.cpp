#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "modalities/fingerprint/matching.hpp"
#include "support/media_files.hpp"
#include "support/pictures.hpp"
#include "synthetic/finger.hpp"

namespace ipse::test {
namespace {

using fingerprint::Layout;
using fingerprint::Print;

using Fingerprint = WithoutModels;
using RealFingerprint = WithRealSamples;

Sample untagged(const cv::Mat& picture) {
  return sample_of("fingerprint", picture);
}

Sample tiff_at(const cv::Mat& picture, int dpi) {
  Bytes file;
  cv::imencode(
      ".tif", picture, file,
      {cv::IMWRITE_TIFF_RESUNIT, 2, cv::IMWRITE_TIFF_XDPI, dpi, cv::IMWRITE_TIFF_YDPI, dpi});
  return Sample::from_bytes("fingerprint", file);
}

TEST_F(Fingerprint, MatchesItsOwnFingerAndNoOther) {
  for (int finger = 1; finger <= 6; ++finger) {
    EXPECT_TRUE(accepts(print(finger, 1), print(finger, 2))) << finger;
    EXPECT_LT(llr(print(finger, 1), print(finger % 6 + 1, 2)), 0) << finger;
  }
}

TEST_F(Fingerprint, FindsTheMinutiaeThatTheGeneratorKnows) {
  double known = 0;
  double recalled = 0;
  double found = 0;
  double right = 0;
  for (int finger = 1; finger <= 4; ++finger) {
    const auto [picture, truth] = synthetic::Finger(finger).press(1);
    const Print print = Print::from_bytes(encoded(untagged(picture)).bytes);
    std::vector<Point> places;
    for (const auto& minutia : print.minutiae) {
      places.push_back(minutia.place + point(print.origin));
    }
    const auto count_near = [](const auto& these, const auto& those) {
      return static_cast<double>(std::ranges::count_if(these, [&](Point a) {
        return std::ranges::any_of(those, [&](Point b) { return std::abs(a - b) < 10; });
      }));
    };
    known += static_cast<double>(truth.size());
    recalled += count_near(truth, places);
    found += static_cast<double>(places.size());
    right += count_near(places, truth);
  }
  EXPECT_GT(recalled / known, 0.85);
  EXPECT_GT(right / found, 0.7);
}

TEST_F(Fingerprint, AnyRotationMatches) {
  for (const double degrees : {37, 90, 180, 251}) {
    EXPECT_TRUE(accepts(print(1, 1), untagged(turned(print_picture(1, 2), degrees)))) << degrees;
  }
}

TEST_F(Fingerprint, InvertedRidgesScoreAsUsualOnesDo) {
  const double usual = llr(print(1, 1), print(1, 2));
  EXPECT_NEAR(llr(print(1, 1), untagged(255 - print_picture(1, 2))), usual, 0.1 * usual);
}

TEST_F(Fingerprint, AMirrorImageIsAnotherFinger) {
  cv::Mat mirrored;
  cv::flip(print_picture(1, 1), mirrored, 1);
  EXPECT_FALSE(accepts(print(1, 1), untagged(mirrored)));
}

TEST_F(Fingerprint, APartMatchesButSaysLess) {
  const Sample part = untagged(print_picture(1, 2)(cv::Rect(70, 110, 180, 180)));
  EXPECT_TRUE(accepts(print(1, 1), part));
  EXPECT_LT(llr(print(1, 1), part), llr(print(1, 1), print(1, 2)) * 0.7);
}

TEST_F(Fingerprint, TheResolutionIsTheCallersOrAPlausibleTagOrTheRidges) {
  const cv::Mat picture = print_picture(2, 2);
  EXPECT_EQ(finding(tiff_at(picture, 520).with_dpi(480), "dpi"), 480);
  EXPECT_EQ(finding(tiff_at(picture, 520), "dpi"), 520);
  EXPECT_EQ(finding(tiff_at(picture, 72), "dpi"), 500);
  EXPECT_EQ(finding(tiff_at(rescale(picture, 2), 500), "dpi"), 1000);
  EXPECT_THAT([&] { std::ignore = untagged(picture).with_dpi(72); },
              fails(ErrorCode::invalid_argument, "72 dpi"));
}

TEST_F(Fingerprint, AnUnknownScaleStillMatches) {
  for (const double factor : {0.7, 0.87, 1.14, 1.5, 2.0, 2.4, 4.0}) {
    EXPECT_TRUE(accepts(print(2, 1), tiff_at(rescale(print_picture(2, 2), factor), 72))) << factor;
  }
}

TEST_F(Fingerprint, ASmallPrintIsFoundOnALargePage) {
  const cv::Mat page(3000, 2400, CV_8U, 240);
  print_picture(3, 2).copyTo(page(cv::Rect(1800, 300, 320, 400)));
  EXPECT_TRUE(accepts(print(3, 1), untagged(page)));
}

TEST_F(Fingerprint, EveryLosslessFormatGivesOneTemplate) {
  const Template expected = encoded(print(1, 1));
  EXPECT_LT(expected.bytes.size(), 4096);
  for (const char* extension : {".png", ".tif", ".bmp", ".pgm"}) {
    const Bytes file = image_file(extension, print_picture(1, 1));
    EXPECT_EQ(encoded(Sample::from_bytes("fingerprint", file).with_dpi(500)), expected)
        << extension;
  }
  EXPECT_TRUE(
      accepts(print(1, 1),
              Sample::from_bytes("fingerprint", image_file(".jpg", to_bgr(print_picture(1, 2))))));
}

TEST_F(Fingerprint, PlainStripesAreRefusedAndAddNothingToAFewMinutiae) {
  const cv::Mat1b stripes(400, 400);
  for (int y = 0; y < stripes.rows; ++y) {
    stripes.row(y) = cv::saturate_cast<uchar>(128 + 100 * std::sin(y * 0.68));
  }
  EXPECT_EQ(refusal(untagged(stripes)), "too_few_minutiae");

  Print plain;
  plain.grid = {40, 40};
  plain.cells.assign(plain.grid.area(), {.normal = 1, .period = 10, .phase = 0, .quality = 1});
  plain.minutiae.push_back({.place{200, 200}, .direction{0, 1}, .quality = 1});
  const Layout layout(plain, 1);
  EXPECT_GT(align(layout, layout).texture.in_step, 500);
  EXPECT_LT(match(layout, layout), 5);
}

TEST_F(Fingerprint, ADamagedTemplateIsAnErrorOrAFiniteScore) {
  const std::array reference{encoded(print(1, 1))};
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    std::array probe = reference;
    probe[0].bytes.assign_range(mutated(reference[0].bytes, random));
    try {
      EXPECT_TRUE(std::isfinite(encoder_.compare(reference, probe).llr.value));
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), ErrorCode::invalid_argument);
    }
  }
}

TEST_F(RealFingerprint, FilesStateTheirResolution) {
  EXPECT_NEAR(
      finding(Sample::fingerprint(data_folder() / "fingerprint-fvc/FVC2002_DB2_B/101_1.png"),
              "dpi"),
      569, 1);
  EXPECT_EQ(finding(Sample::fingerprint(data_folder() / "formats-fingerprint/wsq/jnbis-sample.wsq"),
                    "dpi_guessed"),
            0);
}

TEST_F(RealFingerprint, WsqAndPaletteTiffMatchThePngs) {
  const fs::path formats = data_folder() / "formats-fingerprint";
  EXPECT_TRUE(
      accepts(Sample::fingerprint(formats / "wsq/FVC2000_DB1_B-101_1.wsq"),
              Sample::fingerprint(data_folder() / "fingerprint-fvc/FVC2000_DB1_B/101_2.png")));
  EXPECT_TRUE(
      accepts(Sample::fingerprint(formats / "tiff/CrossMatch-012_3_1.tif"),
              Sample::fingerprint(data_folder() / "fingerprint-neurotech/UareU/012_3_2.png")));
}

}  // namespace
}  // namespace ipse::test
