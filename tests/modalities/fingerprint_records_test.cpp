#include "modalities/fingerprint/records.hpp"
#include "support/finger_files.hpp"
#include "support/pictures.hpp"

namespace ipse::test {
namespace {

using fingerprint::Print;
using fingerprint::read_record;

using Records = WithoutModels;
using RealRecords = WithRealSamples;

constexpr std::array editions{Edition::iso_2005, Edition::iso_2011, Edition::ansi_2004,
                              Edition::ansi_2009};

TEST_F(Records, EveryEditionGivesTheSameMinutiae) {
  for (const Edition edition : editions) {
    const std::vector<Print> views = read_record(minutiae_record(edition, 2, 12), {});
    ASSERT_EQ(views.size(), 2);
    ASSERT_EQ(views[1].minutiae.size(), 12);
    const fingerprint::Minutia& third = views[1].minutiae[3];
    EXPECT_EQ(pixel(third.place) + views[1].origin, cv::Point(50, 139));
    EXPECT_LT(std::abs(third.direction - Point(0, -1)), 1e-5);
    EXPECT_FLOAT_EQ(third.quality, 0.8F);
    EXPECT_EQ(views[1].picture, cv::Size(400, 500));
  }
}

TEST_F(Records, TheCallersResolutionOverrulesTheRecords) {
  const Print print = read_record(minutiae_record(Edition::iso_2005, 1, 12), 1000).at(0);
  EXPECT_EQ(pixel(print.minutiae[4].place) + print.origin, cv::Point(30, 23));
}

TEST_F(Records, WhatIsWrittenReadsBackAndMatchesAPicture) {
  const Template original = encoded(print(1, 1));
  const std::vector<float> expected = encoder_.features(original);
  for (const char* format : {"iso", "ansi"}) {
    const Sample record = Sample::from_bytes("fingerprint", encoder_.record(original, format));
    EXPECT_TRUE(encoder_.encode(record).from_record);
    const std::vector<float> read = encoder_.features(encoded(record));
    ASSERT_EQ(read.size(), expected.size());
    for (std::size_t i = 0; i < read.size(); ++i) {
      EXPECT_NEAR(std::remainder(read[i] - expected[i], 360), 0, 1.5) << format << i;
    }
    EXPECT_TRUE(accepts(record, print(1, 2)));
    EXPECT_FALSE(accepts(record, print(2, 2)));
  }
  EXPECT_THAT([&] { std::ignore = encoder_.record(original, "xyt"); },
              fails(ErrorCode::invalid_argument, "iso, ansi"));
}

TEST_F(Records, TooFewMinutiaeAreRefused) {
  for (const int count : {0, 4}) {
    EXPECT_EQ(
        refusal(Sample::from_bytes("fingerprint", minutiae_record(Edition::iso_2005, 1, count))),
        "too_few_minutiae");
  }
}

TEST_F(Records, WhatIsPastALimitIsAnErrorThatSaysSo) {
  const auto reading = [](int views, int minutiae) {
    return [=] { read_record(minutiae_record(Edition::iso_2005, views, minutiae), {}); };
  };
  EXPECT_THAT(reading(0, 0), fails(ErrorCode::bad_file, "no finger"));
  EXPECT_THAT(reading(41, 10), fails(ErrorCode::bad_file, "limit of 40"));
  EXPECT_THAT(reading(1, 100), fails(ErrorCode::bad_file, "too far apart"));
}

TEST_F(Records, EveryTruncationIsAnError) {
  for (const Edition edition : editions) {
    const Bytes file = minutiae_record(edition, 2, 12);
    for (std::size_t size = 4; size < file.size(); ++size) {
      EXPECT_THAT([&] { read_record(ByteView(file).first(size), {}); }, fails(ErrorCode::bad_file))
          << size;
    }
  }
}

TEST_F(Records, AHeapOfRandomMinutiaeMatchesNoOne) {
  Random random(1);
  for (int round = 0; round < 30; ++round) {
    Print heap;
    heap.source = Print::Source::record;
    const double side = random.uniform(30, 400);
    for (int i = 0; i < 128; ++i) {
      heap.minutiae.push_back(
          {.place = Point(std::complex{random.uniform(0, side), random.uniform(0, side)}),
           .direction = round % 2 == 0 ? Point(i % 2 == 0 ? 1 : -1)
                                       : std::polar(1.0F, static_cast<float>(i)),
           .quality = 1});
    }
    const Sample record =
        Sample::from_bytes("fingerprint", write_record(heap, fingerprint::Standard::iso));
    EXPECT_FALSE(refusal(record).empty() && accepts(print(1 + round % 3, 1), record)) << round;
  }
}

TEST_F(RealRecords, TheStandardsOwnExamplesAreRead) {
  for (const std::string name :
       {"ansi378v2004", "ansi378v2009", "ansi378v2009am1", "iso19794p2v2005", "iso19794p2v2011"}) {
    const auto views = read_record(
        read_input(data_folder() / "formats-fingerprint/standards" / (name + "-sample.dat")), {});
    ASSERT_EQ(views.size(), 2) << name;
    EXPECT_EQ(views[0].minutiae.size(), 27) << name;
    EXPECT_EQ(views[1].minutiae.size(), 22) << name;
    EXPECT_EQ(pixel(views[0].minutiae[0].place) + views[0].origin, cv::Point(100, 14)) << name;
  }
}

TEST_F(RealRecords, AnotherMakersRecordsMatchOurPictures) {
  const auto sample = [](const char* name) {
    return Sample::fingerprint(data_folder() / "formats-fingerprint/iso2005-fingerjet" / name);
  };
  EXPECT_TRUE(accepts(sample("a001_04p.ist"), sample("a001_04p.png")));
  EXPECT_GT(llr(sample("a001_04p.ist"), sample("b001_04p.png")), 3);
  EXPECT_TRUE(accepts(sample("a001_06p.ist"), sample("b001_06p.ist")));
  EXPECT_FALSE(accepts(sample("a001_06p.ist"), sample("b001_04p.png")));
}

}  // namespace
}  // namespace ipse::test
