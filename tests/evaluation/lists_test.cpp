#include <ranges>

#include "evaluation/lists/trial_list.hpp"
#include "support/support.hpp"
#include "synthetic/writer.hpp"

namespace ipse::test {
namespace {

std::vector<std::string> trials_in(std::string_view text) {
  const TrialList list = read_trial_list(text);
  const auto worded = [&](const TrialList::Line& line) {
    return std::format("{} {} {}{}", list.names[line.reference], list.names[line.probe],
                       std::to_underlying(line.kind), list.attacks[line.attack]);
  };
  return {std::from_range, list.lines | std::views::transform(worded)};
}

TEST(TrialLists, EachFormIsReadHoweverItWasSaved) {
  using testing::ElementsAre;
  for (const char* text :
       {"1 a b\n0 a c", "\uFEFF1;a;b\r\n;;\r\n0;a;c\r\n", "a b target\na  c\tNonTarget\n",
        "a,b,TARGET\ra,c,non-target\r", "a b bonafide target\na c bonafide nontarget\n"}) {
    EXPECT_THAT(trials_in(text), ElementsAre("a b 0", "a c 1")) << text;
  }
  for (const char* text :
       {"1\t1\nA\t1\t12\nA\t1\tB\t3\n", "name,imagenum1,imagenum2,\nA,1,12,\nA,1,B,3"}) {
    EXPECT_THAT(trials_in(text),
                ElementsAre("A/A_0001.jpg A/A_0012.jpg 0", "A/A_0001.jpg B/B_0003.jpg 1"));
  }
  for (const char* text :
       {"s x - - bonafide\ns y - A07 spoof\n",
        "s x alaw tx bonafide bonafide notrim eval\ns y alaw tx A07 spoof notrim eval"}) {
    EXPECT_THAT(trials_in(text), ElementsAre("s x 0", "s y 2attack-a07"));
  }
}

TEST(TrialLists, ARowThatIsNoTrialIsNamed) {
  EXPECT_THAT([] { return read_trial_list("My trials\n1 a b\n0 a c\n"); },
              fails(ErrorCode::bad_file, "line 1: \"My trials\" is not a trial"));
  EXPECT_THAT([] { return read_trial_list("a b target\n\na c targt\na d target"); },
              fails(ErrorCode::bad_file, "line 3"));
  for (const char* scores : {"1 a 0.5\n0 b 1\n", "a;b;0,5;target\n", "a b nan nontarget\n"}) {
    EXPECT_FALSE(is_trial_list(scores)) << scores;
  }
}

TEST(TrialLists, ADamagedOneIsAnErrorOrHasTrials) {
  Random random(1);
  int errors = 0;
  for (int round = 0; round < 1000; ++round) {
    try {
      const Bytes text = mutated(bytes_of(std::string_view("1 1\nA 1 2\nA 1 B 3\n")), random);
      EXPECT_FALSE(read_trial_list(as_text(text)).lines.empty());
    } catch (const Error&) {
      ++errors;
    }
  }
  EXPECT_GT(errors, 50);
}

/// Pen signatures stand in for recordings: data/w1/u11.csv is writer 1's first.
class ListedRun : public testing::Test {
 protected:
  ListedRun() {
    for (const int writer : {1, 2}) {
      for (const int k : {1, 2, 3}) {
        write_text(here_ / std::format("data/w{0}/u{0}{1}.csv", writer, k),
                   synthetic::to_csv(synthetic::Writer(writer).sign(k)));
      }
    }
  }

  [[nodiscard]] Report run(const char* name, std::string_view text, Protocol protocol = {}) const {
    protocol.scores = here_ / "scores.csv";
    return evaluate({write_text(here_ / name, text), "signature-pen"}, protocol);
  }

  [[nodiscard]] std::string scores() const { return read_text(here_ / "scores.csv"); }

  ScratchFolder folder_;
  fs::path here_ = folder_.path();
};

TEST_F(ListedRun, VoxCelebsSamplesAreFoundBelowTheListAndAMissingOneIsAFailure) {
  const Report report = run(
      "list.txt", "1 w1/u11.wav w1/u12.wav\n0 w1/u11.wav w2/u21.wav\n1 w2/u21.wav w2/gone.wav\n");
  EXPECT_EQ(report.figures.at(0).genuine_trials, 2U);
  EXPECT_EQ(report.figures.at(0).people, 2U);
  EXPECT_THAT(report.unusable, testing::ElementsAre(testing::HasSubstr("gone.wav")));
  EXPECT_THAT(scores(), testing::HasSubstr("\nw1,w2,w1/u11.wav,w2/u21.wav,,signature-pen,-"));

  fs::copy(here_ / "data", here_ / "copy", fs::copy_options::recursive);
  const auto under = [&](const fs::path& root) {
    return [=, this] { return run("list.txt", "1 w1/u11.csv w1/u12.csv", {.root = root}); };
  };
  EXPECT_THAT(under(""), fails(ErrorCode::invalid_argument, "give the root"));
  EXPECT_EQ(under(here_ / "copy")().samples, 2U);
}

TEST_F(ListedRun, KaldisSpeakersEnrolAllTheirUtterancesButTheProbes) {
  write_text(here_ / "utt2spk", "u11 one\nu12 one\nu13 one\nu21 two\n");
  std::string script;
  for (const std::string name : {"u11", "u12", "u13", "u21"}) {
    script += std::format("{} data/w{}/{}.csv\n", name, name[1], name);
  }
  write_text(here_ / "wav.scp", script + "piped touch ran |\n");
  EXPECT_EQ(run("trials", "one u13 target\none u21 nontarget\n").samples, 4U);
  const std::string listed = scores();
  evaluate({here_ / "data", "signature-pen"}, {.references = 2, .scores = here_ / "scores.csv"});
  const auto first_score = [](const std::string& csv) {
    return csv.substr(csv.find("signature-pen,"), 22);
  };
  EXPECT_EQ(first_score(listed), first_score(scores()));

  EXPECT_THAT([&] { return run("trials", "one piped target"); },
              fails(ErrorCode::bad_file, "gives a command"));
  EXPECT_THAT([&] { return run("trials", "u11 u12 target\nu12 u13 target\nu11 u13 nontarget"); },
              fails(ErrorCode::bad_file, "line 3: by the other lines"));
  EXPECT_THAT([&] { return run("trials", "one u13 target", {.references = 2}); },
              fails(ErrorCode::invalid_argument, "is read as a list of trials"));
}

TEST_F(ListedRun, AsvspoofsListsKeepAttacksApart) {
  write_text(here_ / "protocols/asv.male.trn.txt", "one u11,u12\n");
  const Figures figures =
      run("protocols/asv.trl.txt",
          "one u13 bonafide target\none u21 bonafide nontarget\none u22 A01 spoof\n")
          .figures.at(0);
  EXPECT_EQ(figures.genuine_trials + figures.impostor_trials, 2U);
  EXPECT_EQ(figures.attack_trials, 1U);

  const Report samples =
      run("protocols/cm.txt", "one u11 - - bonafide\none u21 - A01 spoof\none u22 - A02 spoof\n");
  EXPECT_THAT(samples.figures, testing::IsEmpty());
  EXPECT_EQ(samples.spoof.back().label, "pooled attacks");
  EXPECT_EQ(samples.spoof.back().samples, 2U);
}

TEST_F(WithRealPeople, LfwsPairsGiveTheMeanAccuracyOfItsFolds) {
  const fs::path lfw = data_folder() / "face-lfw";
  const std::string all = read_text(lfw / "pairs.txt");
  std::string few = "2\t5\n";
  for (const auto [k, line] : all | std::views::split('\n') | std::views::enumerate) {
    if (k > 0 && (k - 1) % 300 < 5) few.append(std::string_view(line)).push_back('\n');
  }
  const Report report =
      evaluate({write_text(scratch_.path() / "pairs.txt", few)}, {.root = lfw}, options_);
  const Measure* accuracy = report.figures.at(0).find("fold_accuracy");
  ASSERT_NE(accuracy, nullptr);
  EXPECT_GE(accuracy->value, 0.9);
}

}  // namespace
}  // namespace ipse::test
