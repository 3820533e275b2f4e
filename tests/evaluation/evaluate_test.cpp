#include "core/table.hpp"
#include "evaluation/protocol.hpp"
#include "pack/pack.hpp"
#include "support/support.hpp"
#include "synthetic/writer.hpp"

namespace ipse::test {
namespace {

using testing::ElementsAre;

/// Generated writers in folders: w1/1.csv, and so on, with a forgery of each in the manifest.
class GeneratedSet : public testing::Test {
 protected:
  void generate(int writers, int each) {
    for (int writer = 1; writer <= writers; ++writer) {
      const synthetic::Writer hand(writer);
      for (int attempt = 1; attempt <= each; ++attempt) {
        add(std::format("people/w{}/{}.csv", writer, attempt), hand.sign(attempt), writer,
            attempt / 3, "genuine");
      }
      add(std::format("forged/{}.csv", writer), hand.forge(1), writer, 9, "forgery");
    }
    write_text(manifest_, rows_);
  }

  [[nodiscard]] std::vector<Row> score_rows() const { return split_rows(read_text(scores_), ','); }

  ScratchFolder folder_;
  fs::path manifest_ = folder_.path() / "set.csv";
  fs::path scores_ = folder_.path() / "scores.csv";
  std::string rows_ = "path,subject,modality,session,label,split,hand\n";

 private:
  void add(const std::string& path, const synthetic::Trace& trace, int writer, int session,
           const char* label) {
    write_text(folder_.path() / path, synthetic::to_csv(trace));
    rows_ += std::format("{},w{},signature-pen,{},{},train,{}\n", path, writer, session, label,
                         writer == 1 ? "left" : "right");
  }
};

std::array<std::size_t, 3> counts(const Figures& figures) {
  return {figures.genuine_trials, figures.impostor_trials, figures.attack_trials};
}

TEST_F(GeneratedSet, EachProtocolMakesItsTrials) {
  generate(3, 4);
  EXPECT_THAT(counts(evaluate({manifest_}).figures.at(0)), ElementsAre(18, 48, 12));
  EXPECT_THAT(counts(evaluate({manifest_}, {.references = 3}).figures.at(0)), ElementsAre(3, 6, 3));
  EXPECT_THAT(counts(evaluate({manifest_}, {.cross_session = true}).figures.at(0)),
              ElementsAre(12, 24, 12));
  EXPECT_THAT(counts(evaluate({folder_.path() / "people", "signature-pen"}).figures.at(0)),
              ElementsAre(18, 48, 0));

  const Figures left = evaluate({manifest_}, {.references = 3, .by = "Hand"}).figures.at(1);
  EXPECT_EQ(left.group, "left");
  EXPECT_THAT(counts(left), ElementsAre(1, 2, 1));
}

TEST_F(GeneratedSet, TheScoreIsTheLlrThatVerifyComputes) {
  generate(2, 4);
  evaluate({manifest_}, {.references = 3, .scores = scores_});
  const std::vector<Row> rows = score_rows();
  EXPECT_THAT(rows.at(0).cells,
              ElementsAre("bio_ref_subject_id", "probe_subject_id", "bio_ref_key", "probe_key",
                          "probe_attack_type", "modality", "score", "fmr", "decision"));
  EXPECT_THAT(rows.at(1).cells, ElementsAre("w1", "w1", "people/w1/1.csv", "people/w1/4.csv", "",
                                            "signature-pen", testing::_, testing::_, "accept"));
  EXPECT_EQ(rows.at(2).cells.at(4), "forgery");

  Authenticator auth({.store = folder_.path() / "db", .keys = folder_.path() / "keys"});
  auth.enrol("w1", signatures(1, 3));
  Explanation explanation;
  std::ignore = auth.verify("w1", {signature(1, 4)}, &explanation);
  EXPECT_NEAR(rows[1].number(6, "score"), explanation.llr.value, 1e-5);
  EXPECT_NEAR(rows[1].number(7, "fmr") / explanation.fmr, 1, 1e-3);
}

TEST_F(GeneratedSet, TheThreadCountChangesNoScore) {
  generate(6, 4);
  evaluate({manifest_}, {.scores = scores_}, {.threads = 1});
  const std::string alone = read_text(scores_);
  evaluate({manifest_}, {.scores = scores_}, {.threads = 5});
  EXPECT_TRUE(read_text(scores_) == alone);
}

TEST_F(GeneratedSet, AnUnusableSampleScoresNanAndCountsAsANonMatch) {
  generate(2, 2);
  write_text(folder_.path() / "people/w1/2.csv", "a shopping list");
  const Report report = evaluate({manifest_}, {.scores = scores_});
  EXPECT_THAT(report.unusable, ElementsAre(testing::HasSubstr("w1/2.csv: not a pen signature")));
  EXPECT_EQ(report.figures.at(0).fnmr_at.size(), 0U);
  EXPECT_GE(report.figures.at(0).eer, 0.5);
  EXPECT_THAT(std::span(score_rows().at(1).cells).last(3), ElementsAre("nan", "1", "retry"));
}

TEST_F(GeneratedSet, AManifestFromASpreadsheetReadsLikeACleanOne) {
  generate(2, 2);
  write_text(manifest_,
             "\xEF\xBB\xBFOur "
             "people;;\r\n\r\nSubject;Path;Label\r\n=w1;people\\w1\\1.csv;Genuine\r\n;;\r\n=w1; "
             "people/w1/2.csv ;\r\n");
  EXPECT_EQ(
      evaluate({manifest_, "signature-pen"}, {.scores = scores_}).figures.at(0).genuine_trials, 1U);
  EXPECT_EQ(score_rows().at(1).cells.at(0), "'=w1");
}

TEST_F(GeneratedSet, ABadManifestNamesTheLineAndNothingIsOverwritten) {
  generate(1, 1);
  write_text(scores_, "earlier");
  const auto with_row = [&](const std::string& row) {
    return [=, this] { evaluate({write_text(manifest_, rows_ + row)}, {.scores = scores_}); };
  };
  EXPECT_THAT(with_row("forged/1.csv,,signature-pen"),
              fails(ErrorCode::bad_file, "line 4: the subject"));
  EXPECT_THAT(with_row("forged/1.csv,w1,signature-pen"),
              fails(ErrorCode::bad_file, "listed twice"));
  EXPECT_THAT(with_row("forged/1.csv,w2,ear"),
              fails(ErrorCode::invalid_argument, "no trait \"ear\""));
  EXPECT_THAT(with_row("forged/1.csv,w2,signature-pen,,fake"),
              fails(ErrorCode::bad_file, "label \"fake\""));
  EXPECT_EQ(read_text(scores_), "earlier");
  write_text(manifest_, rows_);
  EXPECT_THAT([&] { evaluate({manifest_, "", "test"}); }, fails(ErrorCode::bad_file, "no samples"));
  EXPECT_THAT([&] { evaluate({manifest_}, {.scores = manifest_}); },
              fails(ErrorCode::invalid_argument, "overwritten"));
}

TEST_F(GeneratedSet, CalibratingFitsOneTraitAndKeepsTheRest) {
  generate(14, 4);
  const fs::path file = folder_.path() / "site.json";
  const auto summaries = calibrate({{manifest_}}, {.output = file, .force = true});
  EXPECT_EQ(summaries.at(0).forgery_trials, 56U);
  const Pack shipped = Pack::load("default");
  const Pack site = Pack::load(file);
  EXPECT_EQ(site.tuning("sface-1").calibrations[0].tail,
            shipped.tuning("sface-1").calibrations[0].tail);
  for (const std::string& id : {shipped.encoder_of_trait.at("signature-pen"), {"pen-warping-1"}}) {
    EXPECT_NE(site.tuning(id).calibrations[0].slope, shipped.tuning(id).calibrations[0].slope)
        << id;
  }
  EXPECT_LT(evaluate({manifest_}, {.references = 3}, {.pack = file}).figures.at(0).genuine_refused,
            0.3);
}

TEST_F(GeneratedSet, CalibratingWithNoForgeriesKeepsTheBarsAgainstThem) {
  generate(12, 4);
  const fs::path file = folder_.path() / "site.json";
  calibrate({{folder_.path() / "people", "signature-pen"}}, {.output = file, .force = true});
  const std::string id = Pack::load("default").encoder_of_trait.at("signature-pen");
  const Calibration shipped = Pack::load("default").tuning(id).calibrations[0];
  const Calibration site = Pack::load(file).tuning(id).calibrations[0];
  EXPECT_EQ(site.slope, shipped.slope);
  EXPECT_EQ(site.forgery_bars.at(0).llr, shipped.forgery_bars.at(0).llr);
  EXPECT_NE(site.tail, shipped.tail);
}

TEST_F(GeneratedSet, CalibratingOnTooFewPeopleIsRefused) {
  generate(3, 3);
  const fs::path file = folder_.path() / "site.json";
  EXPECT_THAT([&] { calibrate({{manifest_}}, {.output = file}); },
              fails(ErrorCode::invalid_argument, "10 people"));
  EXPECT_FALSE(fs::exists(file));
}

TEST(Protocol, SamplesOfOnePresentationAreAlsoFused) {
  const auto entry = [](const char* subject, const char* modality, const char* presentation) {
    return Entry{.key = "",
                 .file = "",
                 .subject = subject,
                 .modality = modality,
                 .presentation = presentation};
  };
  const std::array entries = {entry("a", "voice", "1"), entry("a", "face", "1"),
                              entry("a", "face", "2"), entry("b", "face", "1"),
                              entry("b", "voice", "1")};
  const TrialPlan fused = plan_trials(entries, 0).at(2);
  EXPECT_EQ(fused.modality, "fused");
  EXPECT_THAT(fused.probes, ElementsAre(Presentation{1, 0}, Presentation{3, 4}));
}

}  // namespace
}  // namespace ipse::test
