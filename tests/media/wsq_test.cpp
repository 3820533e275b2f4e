#include "media/wsq/wsq.hpp"

#include <opencv2/imgcodecs.hpp>

#include "media/wsq/wavelets.hpp"
#include "support/finger_files.hpp"
#include "support/pictures.hpp"

namespace ipse::test {
namespace {

cv::Mat decoded(const Sample& sample) {
  return Picture(sample).decode_any_colour(1);
}

using RealWsq = WithRealSamples;

TEST_F(RealWsq, DecodesAsNistDoesButForRounding) {
  for (const std::string name :
       {"cmp00010-0.75bpp", "cmp00010-2.25bpp", "cmp00010-other-filter", "cmp00014-other-filter"}) {
    const std::string stem = data_folder() / "formats-fingerprint/wsq" / ("nist-" + name);
    const cv::Mat ours = decoded(Sample::fingerprint(stem + ".wsq"));
    const cv::Mat theirs = cv::imread(stem + ".decoded.png", cv::IMREAD_GRAYSCALE);
    EXPECT_LE(cv::norm(ours, theirs, cv::NORM_INF), 1) << name;
    EXPECT_LE(cv::norm(ours, theirs, cv::NORM_L1), 1e-4 * static_cast<double>(ours.total()))
        << name;
  }
}

TEST(Wsq, AFlatPictureOfAnySizeStaysFlatWithFiltersOfEitherParity) {
  Random random(1);
  for (int round = 0; round < 40; ++round) {
    const cv::Size size{1 + static_cast<int>(random.index(150)),
                        1 + static_cast<int>(random.index(150))};
    const int level = round - 20;
    const cv::Mat picture =
        decoded(Sample::from_bytes("fingerprint", flat_wsq(size, level, round % 2 == 0)));
    ASSERT_EQ(picture.size(), size);
    EXPECT_EQ(cv::countNonZero(picture != 100 + level), 0) << size;
  }
}

TEST(Wsq, SubbandsTileAllButTheFinestQuarter) {
  for (const cv::Size size : {cv::Size(375, 526), {64, 64}, {33, 95}}) {
    const cv::Mat1b uses(size, 0);
    const std::vector<wsq::Subband> bands = wsq::subbands(size.width, size.height);
    for (const auto& [x, y, width, height] : bands) {
      if (width * height > 0) uses(cv::Rect(x, y, width, height)) += 1;
    }
    EXPECT_EQ(bands.size(), 60);
    EXPECT_EQ(cv::countNonZero(uses == 1), size.area() - (size.width / 2) * (size.height / 2));
  }
}

TEST(Wsq, TheHeaderGivesSizeAndResolution) {
  const ImageHeader header = read_image_header(flat_wsq({70, 90}, 0));
  EXPECT_EQ(std::tuple(header.width, header.height, header.dpi), std::tuple(70, 90, 1000));
}

TEST(Wsq, AHugePictureIsRefusedBeforeDecoding) {
  EXPECT_THAT([] { read_image_header(flat_wsq({5000, 5000}, 0)); },
              fails(ErrorCode::bad_file, "limit of 16 megapixels"));
}

TEST(Wsq, EveryTruncationIsAnError) {
  const Bytes file = flat_wsq({70, 90}, 5);
  for (std::size_t size = 2; size < file.size(); ++size) {
    EXPECT_THAT([&] { wsq::decode(ByteView(file).first(size)); }, fails(ErrorCode::bad_file))
        << size;
  }
}

TEST(Wsq, ADamagedFileGivesAPictureOfItsStatedSizeOrAnError) {
  Random random(2);
  for (int round = 0; round < 500; ++round) {
    const Bytes file = mutated(flat_wsq({70, 90}, 5), random);
    try {
      const ImageHeader header = wsq::read_header(file);
      EXPECT_EQ(wsq::decode(file).size(), header.width * header.height);
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), ErrorCode::bad_file);
    }
  }
}

}  // namespace
}  // namespace ipse::test
