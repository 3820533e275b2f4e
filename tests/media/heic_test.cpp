#include <opencv2/imgproc.hpp>

#include "media/clip.hpp"
#include "support/heic_files.hpp"
#include "support/media_files.hpp"
#include "support/pictures.hpp"
#include "synthetic/eye.hpp"
#include "synthetic/fundus.hpp"
#include "synthetic/page.hpp"

namespace ipse::test {
namespace {

/// A misplaced tile, a turn or a swap of channels changes it by tens of levels.
cv::Mat clouds(cv::Size size = {301, 203}) {
  cv::Mat picture;
  cv::merge(
      std::vector{noise_picture(size, 9, 1), noise_picture(size, 9, 2), noise_picture(size, 9, 3)},
      picture);
  return picture;
}

cv::Mat shown(ByteView file, int least_long_side = 10'000) {
  return still_of(Sample::from_bytes("face", file), least_long_side);
}

TEST(Heic, TiledOrWholeInEveryOrientationItShowsWhatAJpegDoes) {
  for (const int tile_side : {128, 0}) {
    const HeicMaker maker(clouds(), {.tile_side = tile_side});
    for (int orientation = 1; orientation <= 8; ++orientation) {
      const cv::Mat expected = shown(marked_file(".jpg", clouds(), orientation));
      EXPECT_LT(difference(shown(maker.file(orientation)), expected), 3)
          << tile_side << ' ' << orientation;
    }
  }
}

TEST(Heic, DeepPixelsAndBothRangesGiveTheSameColours) {
  for (const char* pixels : {"yuv420p", "yuv420p10le", "yuv422p10le"}) {
    for (const bool full_range : {true, false}) {
      const HeicMaker maker(clouds(), {.pixel_format = pixels, .full_range = full_range});
      EXPECT_LT(difference(shown(maker.file()), clouds()), 2.5) << pixels << full_range;
    }
  }
}

TEST(Heic, ALargeOneIsDecodedAsSmallAsAJpeg) {
  const Bytes heic = HeicMaker(clouds()).file();
  const Bytes jpeg = image_file(".jpg", clouds());
  for (const int side : {151, 150, 75, 30}) {
    EXPECT_LT(difference(shown(heic, side), shown(jpeg, side)), 7) << side;
  }
}

TEST(Heic, OneThatIsCutShortAnywhereIsAClearError) {
  const Bytes file = HeicMaker(clouds()).file();
  for (std::size_t size = 12; size < file.size(); size += size / 4) {
    EXPECT_THAT([&] { shown(std::span(file).first(size)); }, fails(ErrorCode::bad_file, "damaged"))
        << size;
  }
}

TEST(Heic, AHugeOneIsRefusedByItsHeader) {
  Bytes file = HeicMaker(clouds(), {.tile_side = 0}).file();
  // The clean aperture and the tile both grow, by 65,536 each way.
  for (const auto& [box, places] : {std::pair{"ispe", std::array{9, 13}}, {"clap", {5, 13}}}) {
    for (const int place : places) {
      file[as_text(file).find(box) + place] = 1;
    }
  }
  EXPECT_THAT([&] { shown(file); }, fails(ErrorCode::bad_file, "over the limit of 64 megapixels"));
}

TEST(Heic, ADamagedOneIsReadOrRefusedAndNothingWorse) {
  Random random(1);
  int refused = 0;
  for (const int tile_side : {64, 0}) {
    const Bytes file = HeicMaker(cv::Mat(70, 100, CV_8U, 99), {.tile_side = tile_side}).file(6);
    for (int round = 0; round < 300; ++round) {
      try {
        EXPECT_EQ(shown(mutated(file, random), 20).type(), CV_8UC3);
      } catch (const Error& error) {
        EXPECT_EQ(error.code(), ErrorCode::bad_file);
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, 50);
}

using HeicSamples = WithoutModels;

TEST_F(HeicSamples, EveryPictureTraitMatchesItsJpeg) {
  for (const auto& [trait, upright] :
       {std::pair{"fingerprint", print_picture(1, 1)},
        {"iris", synthetic::Eye(1).shoot(1).picture},
        {"retina", synthetic::Fundus(1).shoot(1)},
        {"signature-image", synthetic::on_paper(synthetic::Writer(1).sign(1))}}) {
    cv::Mat stored;
    cv::rotate(upright, stored, cv::ROTATE_90_COUNTERCLOCKWISE);
    const Sample heic = Sample::from_bytes(trait, HeicMaker(stored).file(6));
    EXPECT_TRUE(accepts(Sample::from_bytes(trait, image_file(".jpg", upright)), heic)) << trait;
  }
}

}  // namespace
}  // namespace ipse::test
