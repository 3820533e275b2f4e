#include "media/image.hpp"

#include <opencv2/imgproc.hpp>

#include "support/media_files.hpp"
#include "support/support.hpp"

namespace ipse::test {
namespace {

constexpr std::array formats = {".jpg", ".png", ".webp", ".tiff", ".bmp", ".ppm"};

/// No turn or mirror of it, and no swap of its channels, is like it.
cv::Mat gradient(int width = 60, int height = 40) {
  cv::Mat image(height, width, CV_8UC3);
  image.forEach<cv::Vec3b>([&](cv::Vec3b& pixel, const int* at) {
    pixel = cv::Vec3i(255 * at[1] / width, 255 * at[0] / height, 40);
  });
  return image;
}

cv::Mat decoded(ByteView file) {
  return Picture(Sample::from_bytes("face", file)).decode(10'000);
}

double dpi_after_patching(Bytes file, std::ptrdiff_t at, const Bytes& patch) {
  std::ranges::copy(patch, file.begin() + at);
  return read_image_header(file).dpi;
}

TEST(Picture, EveryFormatGivesTheSamePicture) {
  for (const char* format : formats) {
    const Bytes file = image_file(format, gradient());
    EXPECT_LT(difference(decoded(file), gradient()), 3) << format;
    EXPECT_EQ(read_image_header(file).width, 60) << format;
    EXPECT_EQ(read_image_header(file).height, 40) << format;
  }
}

TEST(Picture, AJpegStatesItsResolutionInInchesOrCentimetres) {
  const Bytes file = image_file(".jpg", gradient());
  constexpr int unit = 13;  // In the JFIF segment; the two densities follow.
  EXPECT_EQ(dpi_after_patching(file, unit, {1, 0x01, 0xF4, 0x01, 0xF4}), 500);
  EXPECT_DOUBLE_EQ(dpi_after_patching(file, unit, {2, 0, 200, 0, 200}), 508);
  EXPECT_EQ(dpi_after_patching(file, unit, {0, 0x01, 0xF4, 0x01, 0xF4}), 0);
}

TEST(Picture, APngStatesItsResolutionOnlyInMetres) {
  Bytes file = image_file(".png", gradient());
  EXPECT_EQ(read_image_header(file).dpi, 0);

  // 20,000 pixels a unit, each way. The header's reader does not look at the checksum.
  const Bytes chunk = {0, 0, 0, 9, 'p', 'H', 'Y', 's', 0, 0, 78, 32, 0, 0, 78, 32, 0, 0, 0, 0, 0};
  constexpr int second_chunk = 33;
  file.insert_range(file.begin() + second_chunk, chunk);
  EXPECT_EQ(read_image_header(file).dpi, 0);
  EXPECT_DOUBLE_EQ(dpi_after_patching(file, second_chunk + 16, {1}), 508);
}

TEST(Picture, ABmpStatesItsResolutionInMetres) {
  const Bytes file = image_file(".bmp", gradient());
  constexpr int densities = 38;
  EXPECT_DOUBLE_EQ(dpi_after_patching(file, densities, {32, 78, 0, 0, 32, 78, 0, 0}), 508);
  EXPECT_EQ(dpi_after_patching(file, densities, Bytes(8)), 0);
}

TEST(Picture, EveryExifOrientationComesOutUpright) {
  for (const char* format : {".jpg", ".png", ".webp"}) {
    for (int orientation = 1; orientation <= 8; ++orientation) {
      EXPECT_LT(difference(decoded(oriented_file(format, gradient(), orientation)), gradient()), 3)
          << format << ' ' << orientation;
    }
  }
}

TEST(Picture, GreyAndDeepPixelsBecomeEightBitColour) {
  cv::Mat grey;
  cv::Mat expected;
  cv::extractChannel(gradient(), grey, 0);
  cv::cvtColor(grey, expected, cv::COLOR_GRAY2BGR);
  for (const char* format : {".pgm", ".png", ".tiff"}) {
    EXPECT_EQ(difference(decoded(image_file(format, grey)), expected), 0) << format;
    for (const double scale : {257.0, 16.06}) {
      cv::Mat deep;
      grey.convertTo(deep, CV_16U, scale);
      EXPECT_LT(difference(decoded(image_file(format, deep)), expected), 1) << format << scale;
    }
  }
}

TEST(Picture, TransparencyLiesOnWhite) {
  cv::Mat ink(8, 8, CV_8UC4, cv::Scalar(0, 0, 0, 0));
  ink.at<cv::Vec4b>(0, 0) = {10, 20, 30, 255};
  const cv::Mat shown = decoded(image_file(".png", ink));
  EXPECT_EQ(shown.at<cv::Vec3b>(0, 0), cv::Vec3b(10, 20, 30));
  EXPECT_EQ(shown.at<cv::Vec3b>(1, 1), cv::Vec3b(255, 255, 255));
}

TEST(Picture, BuffersOfEveryPixelFormatAgree) {
  for (const auto& [format, code] : {std::pair{PixelFormat::rgb, cv::COLOR_BGR2RGB},
                                     {PixelFormat::rgba, cv::COLOR_BGR2RGBA},
                                     {PixelFormat::bgra, cv::COLOR_BGR2BGRA}}) {
    cv::Mat wide;
    cv::cvtColor(gradient(), wide, code);
    const ImageView left_part{
        {wide.data, wide.total() * wide.elemSize()}, 50, 40, format, wide.step};
    EXPECT_EQ(difference(Picture(Sample::face(left_part)).decode(100), gradient().colRange(0, 50)),
              0);
  }
}

TEST(Picture, ABufferThatIsTooShortIsRefused) {
  const Bytes pixels(299);
  EXPECT_THAT([&] { Sample::face({pixels, 10, 10, PixelFormat::rgb}); },
              fails(ErrorCode::invalid_argument));
}

TEST(Picture, ALargeJpegIsDecodedSmall) {
  const Sample sample = Sample::from_bytes("face", image_file(".jpg", gradient(1600, 800)));
  EXPECT_EQ(Picture(sample).decode(400).cols, 400);
  EXPECT_EQ(Picture(sample).decode(401).cols, 800);
}

TEST(Picture, TruncatedFilesAreErrors) {
  for (const char* format : formats) {
    Bytes file = image_file(format, gradient(300, 200));
    file.resize(file.size() * 2 / 3);
    EXPECT_THAT([&] { decoded(file); }, fails(ErrorCode::bad_file, "truncated")) << format;
  }
}

TEST(Picture, AHugeOneIsRefusedByItsHeader) {
  EXPECT_THAT([] { decoded(bytes_of(std::string_view("P5\n# 1 1\n30000 30000\n255\n"))); },
              fails(ErrorCode::bad_file, "30000x30000 pixels is over the limit"));
}

TEST(Picture, DamagedFilesGiveAPictureOrAnError) {
  Random random(2);
  for (const char* format : formats) {
    const Bytes file = image_file(format, gradient());
    for (int round = 0; round < 100; ++round) {
      try {
        EXPECT_EQ(decoded(mutated(file, random)).type(), CV_8UC3);
      } catch (const Error& error) {
        EXPECT_EQ(error.code(), ErrorCode::bad_file);
      }
    }
  }
}

}  // namespace
}  // namespace ipse::test
