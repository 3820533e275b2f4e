#include "media/clip.hpp"

#include "media/audio.hpp"
#include "support/clips.hpp"
#include "support/media_files.hpp"
#include "support/support.hpp"

namespace ipse::test {
namespace {

class Clips : public testing::Test {
 protected:
  /// Two seconds of a test card, with a tone.
  [[nodiscard]] fs::path card(const char* name, const std::string& more = "") const {
    return ffmpeg("-f lavfi -i testsrc2=s=96x64:d=2 -f lavfi -i sine=440:d=2:r=48000 " + more,
                  here_ / name);
  }

  static std::vector<double> times(const fs::path& file) {
    std::vector<double> all;
    for_each_frame(read_input(file), 640,
                   [&](const cv::Mat&, double seconds) { all.push_back(seconds); });
    return all;
  }

  ScratchFolder folder_;
  fs::path here_ = folder_.path();
};

TEST_F(Clips, EveryContainerGivesItsFramesAndItsSound) {
  for (const char* name : {"a.mp4", "a.mov", "a.webm", "a.mkv"}) {
    const fs::path file = card(name, "-deadline realtime");
    EXPECT_EQ(times(file).size(), 50U) << name;
    const Waveform sound = decode_audio(Sample::voice(file), 16'000);
    EXPECT_NEAR(static_cast<double>(sound.size()), 32'000, 500) << name;
    EXPECT_NEAR(std::ranges::max(sound), 0.125, 0.03) << name;
  }
  EXPECT_NEAR(
      static_cast<double>(decode_audio(Sample::voice(card("a.m4a", "-vn -ac 2")), 8000).size()),
      16'000, 300);
}

TEST_F(Clips, EveryRotationAndMirroringIsStoodUprightAsAPlayerDoes) {
  const fs::path plain = card("plain.mp4");
  for (const char* mirror : {"", "-display_hflip"}) {
    for (const int degrees : {0, 90, 180, 270}) {
      const fs::path marked =
          ffmpeg(std::format("-display_rotation {} {} {}-c copy", degrees, mirror, input(plain)),
                 here_ / "marked.mp4");
      const cv::Mat ours = still_of(Sample::face(marked), 640);
      const cv::Mat shown =
          still_of(Sample::face(ffmpeg(input(marked) + "-frames 1", here_ / "shown.png")), 640);
      EXPECT_LT(difference(ours, shown), 8) << degrees << mirror;
    }
  }
}

TEST_F(Clips, ABrowsersClipWithNoLengthAndUnevenFramesKeepsItsTimes) {
  const std::vector<double> uneven = times(card(
      "a.webm", "-vf \"select='lt(t,1)+not(mod(n,5))'\" -fps_mode vfr -live 1 -deadline realtime"));
  ASSERT_EQ(uneven.size(), 30U);
  EXPECT_NEAR(uneven[1] - uneven[0], 0.04, 0.002);
  EXPECT_NEAR(uneven[29] - uneven[28], 0.2, 0.002);
}

TEST_F(Clips, WhatIsCutShortTooLongOrLackingAStreamIsAClearError) {
  const std::string whole = read_text(card("a.mp4", "-movflags faststart"));
  const fs::path cut = write_text(here_ / "cut.mp4", whole.substr(0, whole.size() * 2 / 3));
  EXPECT_THAT([&] { times(cut); }, fails(ErrorCode::bad_file, "truncated or damaged"));
  for (const char* more : {"", "-live 1"}) {
    const fs::path file =
        ffmpeg(std::format("-f lavfi -i color=s=16x16:r=1:d=70 {}", more), here_ / "long.webm");
    EXPECT_THAT([&] { times(file); }, fails(ErrorCode::bad_file, "limit of 60 seconds"));
  }
  EXPECT_THAT([&] { times(card("sound.m4a", "-vn")); }, fails(ErrorCode::bad_file, "no pictures"));
  EXPECT_THAT([&] { decode_audio(Sample::voice(card("mute.mp4", "-an")), 16'000); },
              fails(ErrorCode::bad_file, "no sound"));
  EXPECT_THAT([&] { parts_of(Sample::video(write_text(here_ / "list.mp4", "#EXTM3U\na.mp4\n"))); },
              fails(ErrorCode::bad_file, "list.mp4: not an MP4"));
}

TEST_F(Clips, AWebmThatIsCutShortIsAClearErrorEvenIfItNeverStatedItsLength) {
  for (const std::string more : {"", "-live 1"}) {
    const SecretBytes whole = read_input(card("a.webm", "-deadline realtime " + more));
    // Only a streamed one that ends just between two frames can pass for whole.
    int passed = 0;
    for (std::size_t size = 99; size < whole.size(); size += 997) {
      try {
        std::ignore = decode_clip_sound(std::span(whole).first(size), 16'000);
        ++passed;
      } catch (const Error& error) {
        EXPECT_THAT(error.what(), testing::HasSubstr("truncated"));
      }
    }
    EXPECT_LE(passed, more.empty() ? 0 : 2) << more;
  }
}

TEST_F(Clips, ADamagedClipIsReadOrRefusedAndNothingWorse) {
  Random random(1);
  int refused = 0;
  for (const char* name : {"a.mp4", "a.webm"}) {
    const SecretBytes whole = read_input(card(name, "-t 0.4 -deadline realtime"));
    for (int round = 0; round < 60; ++round) {
      const Bytes damaged = mutated(whole, random);
      try {
        for_each_frame(damaged, 64,
                       [](const cv::Mat& frame, double) { EXPECT_LE(frame.cols, 64); });
        std::ignore = decode_clip_sound(damaged, 16'000);
      } catch (const Error& error) {
        EXPECT_EQ(error.code(), ErrorCode::bad_file);
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, 10);
}

}  // namespace
}  // namespace ipse::test
