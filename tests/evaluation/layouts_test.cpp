#include <map>

#include "evaluation/dataset.hpp"
#include "evaluation/protocol.hpp"
#include "support/media_files.hpp"
#include "support/pictures.hpp"
#include "synthetic/writer.hpp"

namespace ipse::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::SizeIs;

/// Trees with the public sets' names. Most of their files are never opened.
class MockSet : public testing::Test {
 protected:
  void lay(std::initializer_list<std::string> files) const {
    for (const std::string& file : files) {
      write_text(root_ / file, "mock");
    }
  }

  void lay_vidtimit(const std::string& person) const {
    for (const char* sentence : {"sa1", "sa2", "si1398", "si2028", "si768", "sx138", "sx228",
                                 "sx318", "sx408", "sx48", "head", "head2", "head3"}) {
      if (sentence[0] == 's') lay({std::format("{}/audio/{}.wav", person, sentence)});
      for (int frame = 1; frame <= 11; ++frame) {
        lay({std::format("{}/video/{}/{:03}", person, sentence, frame)});
      }
    }
  }

  /// As "file: subject, modality, session, label, split", less what is empty.
  [[nodiscard]] std::vector<std::string> read(const std::string& folder = "",
                                              const std::string& modality = "",
                                              const std::string& split = "") const {
    std::vector<std::string> lines;
    for (const Entry& entry : load_dataset({root_ / folder, modality, split})) {
      EXPECT_TRUE(fs::equivalent(entry.file, root_ / folder / entry.key));
      std::string& line = lines.emplace_back(entry.file.filename().string() + ": " + entry.subject);
      for (const std::string& part : {entry.modality, entry.session, entry.attack, entry.split}) {
        if (!part.empty()) line += ", " + part;
      }
    }
    return lines;
  }

  ScratchFolder scratch_;
  fs::path root_ = scratch_.path() / "set";
};

TEST_F(MockSet, AVidTimitSentenceIsOneFrameWithItsSound) {
  lay_vidtimit("faaa0");
  lay_vidtimit("mbbb0");
  lay({"README", "vidtimit_documentation.pdf"});
  const std::vector<Entry> entries = load_dataset({root_});
  ASSERT_THAT(entries, SizeIs(40));
  const std::vector<TrialPlan> plans = plan_trials(entries, 0);
  ASSERT_THAT(plans, SizeIs(3));
  EXPECT_EQ(plans[2].modality, "fused");
  EXPECT_THAT(plans[2].probes, SizeIs(20));
  EXPECT_THAT(read("faaa0", "", "test"),
              ElementsAre("006: faaa0, face, 3, test", "sx408.wav: faaa0, voice, 3, test",
                          "006: faaa0, face, 3, test", "sx48.wav: faaa0, voice, 3, test"));
}

TEST_F(MockSet, VidTimitsFirstTwoSessionsAreForTraining) {
  lay_vidtimit("faaa0");
  std::string sessions;
  for (const Entry& entry : load_dataset({root_, "voice", "train"}, {.group_column = "Session"})) {
    sessions += entry.group;
  }
  EXPECT_EQ(sessions, "11111122");
  EXPECT_THAT(read("", "face"), SizeIs(10));

  fs::remove_all(root_ / "faaa0/video/sa2");
  fs::remove(root_ / "faaa0/audio/sa2.wav");
  EXPECT_THAT([&] { std::ignore = read(); }, fails(ErrorCode::bad_file, "faaa0 has 9 sentences"));
}

TEST_F(MockSet, VoxCelebHasItsMakersSplitsAndASessionAVideo) {
  lay({"1/wav/id10269/aaaaaaaaa-_/00001.wav", "1/wav/id10270/bbbbbbbbbbb/00001.wav",
       "1/wav/id10310/ccccccccccc/00001.wav", "1/vox1_meta.csv",
       "2/dev/aac/id00012/ddddddddddd/00001.m4a", "2/test/aac/id00017/eeeeeeeeeee/00001.m4a",
       "2/test/mp4/id00017/eeeeeeeeeee/00001.mp4"});
  EXPECT_THAT(read("1"), ElementsAre("00001.wav: id10269, voice, aaaaaaaaa-_, train",
                                     "00001.wav: id10270, voice, bbbbbbbbbbb, test",
                                     "00001.wav: id10310, voice, ccccccccccc, train"));
  EXPECT_THAT(read("2", "voice"), ElementsAre("00001.m4a: id00012, voice, ddddddddddd, train",
                                              "00001.m4a: id00017, voice, eeeeeeeeeee, test"));
  EXPECT_THAT(read("2/test/mp4"), ElementsAre("00001.mp4: id00017, face, eeeeeeeeeee, test",
                                              "00001.mp4: id00017, voice, eeeeeeeeeee, test"));
  EXPECT_THAT([&] { std::ignore = read("2"); },
              fails(ErrorCode::invalid_argument, "both VoxCeleb and VoxCeleb's videos"));
}

TEST_F(MockSet, FacesAreNamedByTheirFolders) {
  lay({"lfw/A_B/A_B_0001.jpg", "lfw/pairs.txt", "vgg/train/n000002/0001_01.jpg",
       "vgg/test/n000001/0001_02.jpg"});
  EXPECT_THAT(read("lfw/"), ElementsAre("A_B_0001.jpg: A_B, face"));
  EXPECT_THAT(read("vgg/."),
              ElementsAre("0001_02.jpg: n000001, face, test", "0001_01.jpg: n000002, face, train"));
}

TEST_F(MockSet, CelebaIsLabelledByItsLists) {
  lay({"Img/img_align_celeba/000001.jpg", "Img/img_align_celeba/000002.jpg"});
  const auto reading = [&] { std::ignore = read(); };
  EXPECT_THAT(reading, fails(ErrorCode::bad_file, "identity_CelebA.txt, which says who"));
  write_text(root_ / "Anno/identity_CelebA.txt", "000001.jpg 7\r\n");
  EXPECT_THAT(reading, fails(ErrorCode::bad_file, "000002.jpg is not in identity_CelebA.txt"));

  write_text(root_ / "Anno/identity_CelebA.txt", "000001.jpg 7\n000002.jpg 9\n000003.jpg 9\n");
  EXPECT_THAT(read("", "face"), ElementsAre("000001.jpg: 7, face", "000002.jpg: 9, face"));
  write_text(root_ / "list_eval_partition.csv", "image_id,partition\n000001.jpg,0\n000002.jpg,1\n");
  EXPECT_THAT(read(), ElementsAre("000001.jpg: 7, face, train", "000002.jpg: 9, face, validation"));
  write_text(root_ / "Eval/list_eval_partition.txt", "000001.jpg 0\n000002.jpg 2\n");
  EXPECT_THAT(read("Img/img_align_celeba", "", "test"), ElementsAre("000002.jpg: 9, face, test"));
}

TEST_F(MockSet, DfdcIsLabelledByItsMetadata) {
  lay({"dfdc_train_part_0/aaaaaaaaaa.mp4", "dfdc_train_part_0/bbbbbbbbbb.mp4"});
  const fs::path metadata = root_ / "dfdc_train_part_0/metadata.json";
  write_text(metadata, R"({"aaaaaaaaaa.mp4": {"label": "FAKE", "original": "bbbbbbbbbb.mp4"},
                           "bbbbbbbbbb.mp4": {"label": "REAL", "original": null}})");
  const std::vector<std::string> lines = read("dfdc_train_part_0");
  EXPECT_THAT(lines, Contains("aaaaaaaaaa.mp4: no one: aaaaaaaaaa.mp4, face, attack-synthetic"));
  EXPECT_THAT(lines, Contains("bbbbbbbbbb.mp4: no one: bbbbbbbbbb.mp4, face"));
  for (const char* text : {"{", "[]", R"({"aaaaaaaaaa.mp4": 1})", R"({"aaaaaaaaaa.mp4": {}})"}) {
    write_text(metadata, text);
    EXPECT_THAT([&] { std::ignore = read(); }, fails(ErrorCode::bad_file, "metadata.json"));
  }
}

TEST_F(MockSet, McytsForgeriesAreNeverTakenForGenuine) {
  lay({"0002/0002v00.bmp", "0002/0003_1_0002f00.bmp", "0002/Thumbs.db"});
  for (const char* modality : {"", "signature-image"}) {
    EXPECT_THAT(read("", modality),
                ElementsAre("0002v00.bmp: 0002, signature-image",
                            "0003_1_0002f00.bmp: 0002, signature-image, forgery"));
  }
}

TEST_F(MockSet, McytsPenSignaturesAreEvaluatedAsTheyLie) {
  for (int writer = 0; writer < 3; ++writer) {
    const synthetic::Writer hand(writer + 1);
    const auto file = [&](const char* name) {
      return root_ / std::format("{0:04}/{0:04}{1}.fpg", writer, name);
    };
    write_text(file("v00"), as_text(fpg_file(hand.sign(1))));
    write_text(file("v01"), as_text(fpg_file(hand.sign(2))));
    write_text(file("f00"), as_text(fpg_file(hand.forge(1))));
  }
  const Report report = evaluate({root_});
  EXPECT_THAT(report.unusable, testing::IsEmpty());
  EXPECT_EQ(report.figures.at(0).genuine_trials, 3U);
  EXPECT_EQ(report.figures.at(0).attack_trials, 6U);
  EXPECT_EQ(report.figures.at(0).eer, 0);
}

TEST_F(MockSet, EachEyeAndFingerIsASubject) {
  lay({"eyes/CLASSES_400_300_Part1/C1_S2_I10.tiff", "eyes/CLASSES_400_300_Part2/C302_S1_I1.tiff",
       "soco/Real/7__M_Left_index_finger.BMP",
       "soco/Altered/Altered-Hard/7__M_Left_index_finger_Zcut.BMP", "fvc/Db1_a/1_8.tif",
       "fvc/Db1_b/101_1.tif"});
  EXPECT_THAT(read("eyes"),
              ElementsAre("C1_S2_I10.tiff: C1, iris, 2", "C302_S1_I1.tiff: C302, iris, 1"));
  EXPECT_THAT(
      read("soco"),
      ElementsAre("7__M_Left_index_finger_Zcut.BMP: 7_Left_index, fingerprint, Altered-Hard",
                  "7__M_Left_index_finger.BMP: 7_Left_index, fingerprint, Real"));
  EXPECT_THAT(read("fvc"),
              ElementsAre("1_8.tif: 1, fingerprint, test", "101_1.tif: 101, fingerprint, train"));
  lay({"fvc/Db2_b/101_1.tif"});
  EXPECT_THAT([&] { std::ignore = read("fvc"); }, fails(ErrorCode::bad_file, "two databases"));
}

TEST_F(MockSet, Sd302GivesSingleFingersAndEachCaptureOnce) {
  lay({"images/challengers/A/roll/png/00000001_A_roll_06.png",
       "images/challengers/A/roll/checksum_A_roll_png.csv",
       "images/baseline/R/500/slap/png/00000001_R_500_slap_13.png",
       "images/baseline/R/500/slap-segmented/png/00000001_R_500_slap_12.png",
       "images/baseline/R/1000/slap-segmented/png/00000001_R_1000_slap_12.png"});
  EXPECT_THAT(read(), ElementsAre("00000001_R_500_slap_12.png: 00000001_06, fingerprint, R",
                                  "00000001_A_roll_06.png: 00000001_06, fingerprint, A"));
}

TEST_F(MockSet, ASubFolderAPersonIsReadSoWhateverItsFilesAreCalled) {
  lay({"own/alice/alice_0001.jpg", "own/bob/101_1.tif", "own/carol/C1_S1_I1.tiff", "own/notes.txt",
       "vox/id10270/bbbbbbbbbbb/00001.wav"});
  EXPECT_THAT([&] { std::ignore = read("own"); }, fails(ErrorCode::invalid_argument, "modality"));
  EXPECT_THAT(read("own", "iris"),
              ElementsAre("alice_0001.jpg: alice, iris", "101_1.tif: bob, iris",
                          "C1_S1_I1.tiff: carol, iris"));
  lay({"fingers/0001/0001f01.bmp"});
  EXPECT_THAT(read("fingers", "fingerprint"), ElementsAre("0001f01.bmp: 0001, fingerprint"));
  EXPECT_THAT(read("vox", "voice"), ElementsAre("00001.wav: id10270, voice"));
  EXPECT_THAT(read("vox", "voice", "test"),
              ElementsAre("00001.wav: id10270, voice, bbbbbbbbbbb, test"));
}

TEST_F(MockSet, WhatDoesNotFitIsNamedAndNotGuessedAt) {
  lay({"0000/0000v00.fpg", "0000/0000f00.fpg"});
  EXPECT_THAT([&] { std::ignore = read("..", "face"); },
              fails(ErrorCode::invalid_argument, "laid out as MCYT-100"));
  EXPECT_THAT([&] { load_dataset({root_}, {.group_column = "site"}); },
              fails(ErrorCode::bad_file, "no column \"site\""));
  lay({"0000/0001v00.fpg"});
  EXPECT_THAT([&] { std::ignore = read(); },
              fails(ErrorCode::bad_file, "read as MCYT-100: 0000/0001v00.fpg is not named"));
}

using RealSet = WithRealSamples;

TEST_F(RealSet, FvcAndLfwAreLabelledAsTheirManifestsLabelThem) {
  fs::create_directory_symlink(fs::absolute(data_folder() / "face-lfw"), scratch_.path() / "lfw");
  for (const auto& [folder, manifest] :
       {std::pair{scratch_.path(), data_folder() / "face-lfw"},
        {data_folder() / "fingerprint-fvc/FVC2002_DB2_B", data_folder() / "fingerprint-fvc"}}) {
    std::map<fs::path, Entry> listed;
    for (const Entry& entry : load_dataset({manifest})) {
      listed.emplace(fs::canonical(entry.file), entry);
    }
    const std::vector<Entry> entries = load_dataset({folder});
    EXPECT_GE(entries.size(), 80U);
    for (const Entry& entry : entries) {
      EXPECT_THAT(listed.at(fs::canonical(entry.file)).subject, testing::EndsWith(entry.subject));
      EXPECT_EQ(listed.at(fs::canonical(entry.file)).modality, entry.modality);
    }
  }
}

}  // namespace
}  // namespace ipse::test
