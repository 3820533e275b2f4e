#include "core/table.hpp"
#include "evaluation/score_files.hpp"
#include "evaluation/score_rows.hpp"
#include "support/support.hpp"

namespace ipse::test {
namespace {

using testing::ElementsAre;

std::vector<std::string> rows_in(std::string_view text) {
  std::vector<std::string> rows;
  ScoreReader().read(text, [&](const ScoreRow& row) {
    rows.push_back(std::format("{} {} {} {}", row.reference_key, row.probe_key, row.score,
                               row.genuine ? std::to_string(*row.genuine ? 1 : 0) : "?"));
  });
  return rows;
}

TEST(ScoreRows, EveryFormReadsAlike) {
  for (const char* text :
       {"a a1 2.5 target\na b1 -1 nontarget\n", "a a a1 2.5\r\n\r\na b b1 -1\r\n",
        "a;a1;2,5;1\na;b1;-1;0",
        "Run 3\nEnrol;Test;Score;Label\na;a1;2,5;Genuine\na;b1;-1;impostor",
        "bio_ref_subject_id,probe_subject_id,probe_key,score\na,a,a1,2.5\na,b,b1,-1e0\n"}) {
    EXPECT_THAT(rows_in(text), ElementsAre("a a1 2.5 1", "a b1 -1 0")) << text;
  }
  EXPECT_THAT(rows_in("a\ta1\tNaN"), ElementsAre("a a1 nan ?"));
}

TEST(ScoreRows, AMistakeNamesItsLine) {
  EXPECT_THAT([] { rows_in("a b 1\na c high"); }, fails(ErrorCode::bad_file, "line 2: the score"));
  EXPECT_THAT([] { rows_in("a b 1 0\na c 2 maybe"); },
              fails(ErrorCode::bad_file, "line 2: the label"));
  EXPECT_THAT([] { rows_in("a b 1\na c"); }, fails(ErrorCode::bad_file, "line 2: 2 values"));
  EXPECT_THAT([] { rows_in("model,probe,score,quality\na,b,1,80"); },
              fails(ErrorCode::bad_file, "line 2: the quality"));
  EXPECT_THAT([] { rows_in("hello"); }, fails(ErrorCode::bad_file, "not a score file"));
}

/// A matcher of faces that gives large similarities, and one of voices that gives distances.
class TwoSystems : public testing::Test {
 protected:
  TwoSystems() {
    write("dev", 1);
    write("eval", 2);
  }

  void write(const std::string& part, std::uint64_t seed) const {
    Random random(seed);
    std::string face = "bio_ref_subject_id,probe_subject_id,bio_ref_key,probe_key,score\n";
    std::string voice = face;
    for (int trial = 0; trial < 60 * 60 * 5; ++trial) {
      const int a = trial % 60;
      const int b = trial / 60 % 60;
      const int take = 1 + trial / 3600;
      const double mean = a == b ? 3 : 0;
      face += std::format("={0},={1},faces/{0}/0.jpg,faces/{1}/{2}.jpg,{3}\n", a, b, take,
                          50'000 + 9000 * random.normal(mean));
      if (trial % 50 == 7) continue;
      voice += std::format("={0},={1},wav/{0}/0.flac,wav/{1}/{2}.flac,{3}\n", a, b, take,
                           1 - 0.1 * random.normal(mean));
    }
    write_text(here_ / (part + "-face.csv"), face);
    write_text(here_ / (part + "-voice.csv"), voice);
  }

  [[nodiscard]] ScoreFiles files(const std::string& part) const {
    return {here_ / (part + "-face.csv"), here_ / (part + "-voice.csv")};
  }

  ScratchFolder folder_;
  fs::path here_ = folder_.path();
  fs::path model_ = here_ / "model.json";
  fs::path fused_ = here_ / "fused.csv";
};

TEST_F(TwoSystems, FusedTheyBeatEitherOnOtherTrials) {
  const ScoreFusionReport fitted = fit_score_fusion(files("dev"), model_);
  EXPECT_THAT(fitted.systems, ElementsAre("dev-face", "dev-voice"));
  EXPECT_EQ(fitted.trials, 18'000U);
  EXPECT_EQ(fitted.incomplete_trials, 360U);
  EXPECT_EQ(fitted.rows.size(), 5U);
  for (const char* fuser : {"", "weighted", "sum"}) {
    const auto rows = fuse_scores(files("eval"), model_, {}, {.fuser = fuser}).rows;
    EXPECT_LT(rows.at(2).eer, 0.5 * std::min(rows[0].eer, rows[1].eer)) << fuser;
    EXPECT_LT(rows.at(2).cllr, 0.5 * std::min(rows[0].cllr, rows[1].cllr)) << fuser;
  }
}

TEST_F(TwoSystems, TheFusedFileHasEveryTrialAndAnHonestRate) {
  fit_score_fusion(files("dev"), model_);
  fuse_scores(files("eval"), model_, fused_);
  const std::vector<Row> rows = split_rows(read_text(fused_), ',');
  ASSERT_EQ(rows.size(), 18'001U);
  EXPECT_EQ(rows[1].cells[0], "'=0");
  const auto passed = std::ranges::count_if(rows, [](const Row& row) {
    return row.cell(8) == "nontarget" && row.number(7, "fmr") <= 0.01;
  });
  EXPECT_GT(passed, 20);
  EXPECT_LT(passed, 177);
}

TEST_F(TwoSystems, SystemsAreKnownByNameWhereTheyHaveTheModelsNames) {
  fit_score_fusion(files("dev"), model_);
  const ScoreFiles swapped{files("dev")[1], files("dev")[0]};
  EXPECT_NEAR(fuse_scores(swapped, model_).rows.at(2).cllr,
              fuse_scores(files("dev"), model_).rows.at(2).cllr, 1e-6);
  EXPECT_THAT([&] { fuse_scores({files("eval")[1], files("dev")[0]}, model_); },
              fails(ErrorCode::invalid_argument, "the model is of dev-face, dev-voice"));
}

TEST_F(TwoSystems, WhatCannotBeFusedIsRefusedAndNothingIsLost) {
  const fs::path face = files("dev")[0];
  const auto beside = [&](std::string_view text) {
    return [&, text] { fit_score_fusion({face, write_text(here_ / "other.txt", text)}, model_); };
  };
  EXPECT_THAT(beside("x y 1\n"), fails(ErrorCode::bad_file, "no trial in common"));
  EXPECT_THAT(beside("x y 1\nx y 2"), fails(ErrorCode::bad_file, "line 2: that trial is listed"));
  EXPECT_THAT([&] { fit_score_fusion({face}, model_); },
              fails(ErrorCode::invalid_argument, "two systems"));
  EXPECT_THAT([&] { fit_score_fusion(files("dev"), model_, {.fuser = "transformer"}); },
              fails(ErrorCode::invalid_argument, "gbm, weighted or sum"));
  EXPECT_THAT([&] { fit_score_fusion(files("dev"), face); },
              fails(ErrorCode::invalid_argument, "overwritten"));
  const fs::path few = write_text(here_ / "few.txt", "a b 1\n");
  EXPECT_THAT([&] { fit_score_fusion({few, few}, model_); },
              fails(ErrorCode::invalid_argument, "10 people"));
  EXPECT_FALSE(fs::exists(model_));
}

}  // namespace
}  // namespace ipse::test
