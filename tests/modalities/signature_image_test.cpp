#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <map>

#include "modalities/picture_spoiling.hpp"
#include "support/pictures.hpp"
#include "synthetic/page.hpp"

namespace ipse::test {
namespace {

using synthetic::on_paper;
using synthetic::Writer;

Sample page(const cv::Mat& picture) {
  return sample_of("signature-image", picture);
}

Sample file_of(const cv::Mat& picture, const char* extension) {
  Bytes file;
  cv::imencode(extension, picture, file);
  return Sample::from_bytes("signature-image", file);
}

cv::Mat coloured(const cv::Mat1b& ink, const cv::Scalar& pen, const cv::Scalar& paper) {
  cv::Mat share;
  to_bgr(ink).convertTo(share, CV_32F, 1.0 / 255);
  cv::Mat picture = share.mul(paper - pen) + pen;
  picture.convertTo(picture, CV_8U);
  return picture;
}

/// In the corner of a tilted sheet on a dark table, unevenly lit and partly in shadow.
cv::Mat photographed(const cv::Mat1b& ink) {
  const cv::Mat1b sheet(1700, 2400, 255);
  ink.copyTo(sheet(cv::Rect({1300, 900}, ink.size())));
  const cv::Mat photo(2400, 3200, CV_8UC3, cv::Scalar(30, 45, 70));
  coloured(sheet, {130, 50, 30}, {205, 220, 228}).copyTo(photo(cv::Rect({400, 350}, sheet.size())));
  for (int x = 0; x < photo.cols; ++x) {
    photo.col(x) *= (1 - 0.3 * x / photo.cols) * (x > 2050 ? 0.75 : 1);
  }
  Random random(1);
  return dimmed(defocused(turned(photo, 6), 1), 1, 0, 3, random);
}

class SignatureImage : public WithoutModels {
 protected:
  [[nodiscard]] std::vector<Template> enrolled(int writer) const {
    std::vector<Template> references;
    for (int attempt = 1; attempt <= 5; ++attempt) {
      references.push_back(encoded(page(on_paper(Writer(writer).sign(attempt)))));
    }
    return references;
  }

  [[nodiscard]] Evidence evidence(const std::vector<Template>& references,
                                  const Sample& probe) const {
    return encoder_.compare(references, std::array{encoded(probe)});
  }

  [[nodiscard]] bool passes(const std::vector<Template>& references, const Sample& probe) const {
    return Fuser(options_).decide(std::array{evidence(references, probe)}).accepted();
  }

  /// Whether it reads as the very signature that `clean` shows: closer than the writer's next one.
  [[nodiscard]] bool reads_as(const cv::Mat1b& clean, const Sample& other, int writer) const {
    const Sample next = page(on_paper(Writer(writer).sign(2)));
    return llr(page(clean), other) > llr(page(clean), next) && accepts(page(clean), other);
  }
};

TEST_F(SignatureImage, WritersOutscoreForgersWhoOutscoreStrangers) {
  int writers = 0;
  int forgers = 0;
  for (int writer = 10; writer < 30; ++writer) {
    const std::vector<Template> references = enrolled(writer);
    const Sample own = page(on_paper(Writer(writer).sign(99)));
    const Sample forged = page(on_paper(Writer(writer).forge(1)));
    const Sample other = page(on_paper(Writer(writer + 1).sign(1)));
    writers += passes(references, own) ? 1 : 0;
    forgers += passes(references, forged) ? 1 : 0;
    EXPECT_FALSE(passes(references, other)) << writer;
    EXPECT_GT(evidence(references, own).llr, evidence(references, other).llr) << writer;
  }
  EXPECT_GE(writers, 12);
  EXPECT_LE(forgers, 1);
}

TEST_F(SignatureImage, PenAndPaperDoNotMatter) {
  for (int writer = 1; writer <= 4; ++writer) {
    const synthetic::Trace trace = Writer(writer).sign(1);
    const cv::Mat1b clean = on_paper(trace);
    const std::map<std::string, cv::Mat> variants{
        {"blue on cream", coloured(clean, {160, 60, 20}, {200, 235, 245})},
        {"red on grey", coloured(clean, {40, 40, 200}, {150, 150, 150})},
        {"pencil", coloured(clean, {190, 190, 190}, {250, 250, 250})},
        {"white on black", 255 - clean},
        {"felt pen", on_paper(trace, 600, 7)},
        {"small", rescale(clean, 0.4)},
        {"large", on_paper(trace, 3000, 12)}};
    for (const auto& [name, picture] : variants) {
      EXPECT_TRUE(reads_as(clean, page(picture), writer)) << name << ' ' << writer;
    }
  }
}

TEST_F(SignatureImage, TheDarknessOfTheInkIsNoClue) {
  const cv::Mat1b clean = on_paper(Writer(1).sign(1));
  EXPECT_GT(
      likeness(page(clean), page(coloured(clean, cv::Scalar::all(150), cv::Scalar::all(255)))),
      0.999);
}

TEST_F(SignatureImage, ATransparentGroundIsPaper) {
  const cv::Mat1b clean = on_paper(Writer(1).sign(1));
  const cv::Mat1b black = cv::Mat1b::zeros(clean.size());
  cv::Mat bgra;
  cv::merge(std::vector<cv::Mat>{black, black, black, 255 - clean}, bgra);
  EXPECT_EQ(encoded(file_of(bgra, ".png")).bytes, encoded(page(clean)).bytes);
}

TEST_F(SignatureImage, RulesBoxesAndSpecksAreLeftOut) {
  for (int writer = 1; writer <= 4; ++writer) {
    const cv::Mat1b clean = on_paper(Writer(writer).sign(1));
    cv::Mat1b ruled = clean.clone();
    cv::line(ruled, {0, 2 * clean.rows / 3}, {clean.cols, 2 * clean.rows / 3 + 9}, 0, 2);
    EXPECT_TRUE(reads_as(clean, page(ruled), writer)) << writer;

    cv::Mat1b lined = clean.clone();
    for (int y = 20; y < clean.rows; y += 60) {
      cv::line(lined, {0, y}, {clean.cols, y}, 110);
    }
    EXPECT_TRUE(reads_as(clean, page(lined), writer)) << writer;

    cv::Mat1b form;
    cv::copyMakeBorder(clean, form, 80, 80, 80, 80, cv::BORDER_CONSTANT, 255);
    cv::rectangle(form, cv::Rect({70, 70}, clean.size() + cv::Size(20, 20)), 0, 2);
    cv::circle(form, {20, 25}, 2, 0, cv::FILLED);
    EXPECT_TRUE(reads_as(clean, page(form), writer)) << writer;
  }
}

TEST_F(SignatureImage, APhonePhotoReadsAsTheScan) {
  for (int writer = 1; writer <= 3; ++writer) {
    const cv::Mat1b clean = on_paper(Writer(writer).sign(1), 600, 4);
    EXPECT_TRUE(reads_as(clean, file_of(photographed(clean), ".jpg"), writer)) << writer;
  }
}

TEST_F(SignatureImage, AnEmptyPageOrALoneStrokeIsRefused) {
  const cv::Mat1b empty(300, 700, 255);
  Random random(1);
  EXPECT_EQ(refusal(page(empty)), "blank");
  EXPECT_EQ(refusal(page(dimmed(empty, 0.8, 0, 4, random))), "blank");
  EXPECT_NE(refusal(file_of(photographed(empty), ".jpg")), "");
  EXPECT_EQ(refusal(page(empty(cv::Rect(0, 0, 20, 20)))), "picture_too_small");

  const auto drawn = [&](const std::vector<cv::Point>& corners) {
    cv::Mat1b picture = empty.clone();
    cv::polylines(picture, corners, false, 0, 3);
    return refusal(page(picture));
  };
  EXPECT_EQ(drawn({{100, 150}, {600, 150}}), "blank");  // It is taken for a rule.
  EXPECT_EQ(drawn({{100, 250}, {500, 40}}), "too_simple");
  EXPECT_EQ(drawn({{200, 150}, {260, 240}, {420, 40}}), "too_simple");
  EXPECT_EQ(drawn({{300, 150}, {310, 160}, {320, 145}}), "signature_too_small");
  cv::Mat1b ring = empty.clone();
  cv::ellipse(ring, {350, 150}, {150, 100}, 0, 0, 360, 0, 3);
  EXPECT_EQ(refusal(page(ring)), "too_simple");
}

TEST_F(SignatureImage, OtherPicturesAreRefused) {
  EXPECT_EQ(refusal(page(print_picture(1, 1))), "not_a_signature");
  for (int grain = 1; grain < 40; ++grain) {
    EXPECT_NE(refusal(page(noise_picture({500, 300}, static_cast<float>(grain), grain))), "")
        << grain;
  }
}

TEST_F(SignatureImage, WhatWasFoundIsDrawn) {
  const SecretBytes png = encoder_.illustrate(page(on_paper(Writer(1).sign(1))));
  cv::Mat1b green;
  cv::inRange(cv::imdecode(Bytes(std::from_range, png), cv::IMREAD_COLOR), cv::Scalar(0, 150, 0),
              cv::Scalar(0, 190, 0), green);
  EXPECT_GT(cv::countNonZero(green), 2000);
}

TEST_F(SignatureImage, ADamagedTemplateIsAnErrorOrAFiniteScore) {
  const std::array references{encoded(page(on_paper(Writer(1).sign(1))))};
  Random random(1);
  int errors = 0;
  for (int round = 0; round < 300; ++round) {
    std::array probes = references;
    probes[0].bytes.assign_range(mutated(references[0].bytes, random));
    try {
      EXPECT_TRUE(std::isfinite(encoder_.compare(references, probes).llr.value)) << round;
    } catch (const Error&) {
      ++errors;
    }
  }
  EXPECT_GT(errors, 0);
}

using RealPages = WithRealSamples;

TEST_F(RealPages, FacesAreNoSignatures) {
  int faces = 0;
  for (const auto& entry : fs::recursive_directory_iterator(data_folder() / "av-voxceleb")) {
    if (!entry.path().string().ends_with("_1.jpg")) continue;
    EXPECT_NE(refusal(Sample::signature_image(entry.path())), "") << entry.path();
    ++faces;
  }
  EXPECT_GT(faces, 100);
}

TEST_F(RealPages, ErrorsStayAQuarterBelowGradientHistograms) {
  const std::map<std::string, double> baselines{{"signature-image-bhsig-hindi", 0.097},
                                                {"signature-image-sigcomp11", 0.214}};
  for (const auto& [set, baseline] : baselines) {
    const Figures figures =
        evaluate({.path = data_folder() / set, .split = "test"}, {.references = 5}).figures.at(0);
    EXPECT_LT(figures.attack_eer.value_or(1), 0.75 * baseline) << set;
    EXPECT_LE(figures.attacks_accepted.value_or(1), 0.05) << set;
  }
}

}  // namespace
}  // namespace ipse::test
