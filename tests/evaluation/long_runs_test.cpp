// Score files, the page, the cache and shards, as a script uses them.

#include "support/generated_set.hpp"
#include "tools/command_line.hpp"

namespace ipse::test {
namespace {

class Batch : public CommandLine {
 protected:
  Batch() { fs::rename(write_people(folder_.path(), {"signature-pen"}, 6, 4), file("set.csv")); }

  [[nodiscard]] fs::path file(const char* name) const { return folder_.path() / name; }

  [[nodiscard]] nlohmann::json measures(const std::string& arguments) const {
    return answer("ipse evaluate --json " + arguments)["figures"].at(0)["measures"];
  }
};

TEST_F(Batch, AScoreFileGivesTheFiguresOfTheRunThatWroteIt) {
  for (const std::string protocol : {"", "--references 2"}) {
    const nlohmann::json whole = measures("set.csv --scores s.csv " + protocol);
    const nlohmann::json read = measures("s.csv");
    EXPECT_EQ(read.size(), whole.size());
    for (const auto& [name, measure] : whole.items()) {
      EXPECT_EQ(read[name]["value"], measure["value"]) << name;
    }
  }
}

TEST_F(Batch, ShardsInAnyOrderMergeIntoTheSingleRunsBytes) {
  const Ran ran = sh(R"(set -e
    ipse keys create > /dev/null
    run() { ipse evaluate set.csv --references 2 "$@"; }
    run --scores one.csv --json > one.json
    run --cache c --shard 3/3 > /dev/null
    if run --cache c --merge 3; then exit 9; fi
    run --cache c --shard 2/3 > /dev/null & run --cache c --shard 1/3 > /dev/null
    wait
    run --cache c --merge 3 --scores merged.csv --json > merged.json
    cmp one.csv merged.csv
    cmp one.json merged.json)");
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
  EXPECT_THAT(ran.err, testing::HasSubstr("cannot merge: shard 1, 2 of 3"));
}

TEST_F(Batch, ARunResumesFromASealedCacheThatNoticesChangeAndDamage) {
  const Options options{.keys = file("keys")};
  const Protocol protocol{.scores = file("s.csv"), .cache = file("cache")};
  const auto cached = [&] { return evaluate({file("set.csv")}, protocol, options).cached_samples; };
  EXPECT_EQ(cached(), 0U);
  const std::string first = read_text(protocol.scores);
  EXPECT_EQ(cached(), 24U);

  for (const fs::path& piece : fs::recursive_directory_iterator(protocol.cache)) {
    if (!fs::is_regular_file(piece) || fs::is_empty(piece)) continue;
    const std::string bytes = read_text(piece);
    EXPECT_TRUE(Protector::is_sealed(bytes_of(bytes)));
    write_text(piece, bytes.substr(0, bytes.size() - 1));
  }
  EXPECT_EQ(cached(), 0U);
  EXPECT_TRUE(read_text(protocol.scores) == first);

  ASSERT_EQ(sh("echo nonsense > $(sed -n '2s/,.*//p' set.csv)").status, 0);
  EXPECT_EQ(cached(), 23U);
  EXPECT_THAT(read_text(protocol.scores), testing::HasSubstr("nan"));
}

TEST_F(Batch, LimitsSetTheExitStatus) {
  EXPECT_EQ(sh("ipse evaluate set.csv --max-eer 40% --min-rank-1 0.5").status, 0);
  const Ran missed = sh("ipse evaluate set.csv --max cllr=0");
  EXPECT_EQ(missed.status, 1);
  EXPECT_THAT(missed.err, testing::HasSubstr("limit missed: signature-pen: cllr is"));
  EXPECT_EQ(sh("ipse evaluate set.csv --max-eer 5").status, 2);
}

TEST_F(Batch, ThePageHasEveryChartFetchesNothingAndKeepsNamesAsText) {
  ASSERT_EQ(sh(R"(awk -F, -v OFS=, 'NR > 1 { $2 = "<script>" $2 } 1' set.csv > named.csv
                  ipse evaluate named.csv --by subject --report page.html)")
                .status,
            0);
  const std::string page = read_text(file("page.html"));
  for (const char* part : {"Detection error", "ROC", "Calibration", "Cumulative match", ">Scores<",
                           "Lowest genuine scores", "&#60;script&#62;"}) {
    EXPECT_TRUE(page.contains(part)) << part;
  }
  for (const char* part : {"<script", "src=", "href=", "url(", "nan,", "inf,"}) {
    EXPECT_FALSE(page.contains(part)) << part;
  }
  EXPECT_THAT(sh("ipse evaluate set.csv --report set.csv").err, testing::HasSubstr("overwritten"));
}

TEST_F(Batch, ScoreFilesStandSideBySideAndAreRanked) {
  const nlohmann::json report = answer(R"(ipse evaluate set.csv --scores good.csv > /dev/null
    sed 1s/score/distance/ good.csv > bad.csv
    ipse evaluate good.csv bad.csv --json)");
  EXPECT_EQ(report["figures"].at(1)["system"], "bad");
  EXPECT_GT(report["figures"].at(1)["eer"], 0.8);
  EXPECT_EQ(report["comparisons"].at(0)["mean_ranks"], nlohmann::json({1.0, 2.0}));
  EXPECT_LT(report["comparisons"].at(0)["p_value"], 0.05);
  EXPECT_THAT(sh("ipse evaluate good.csv set.csv").err, testing::HasSubstr("not a score file"));
}

TEST_F(Batch, LabelsComeFromAListAndATrialWithNoScoreFails) {
  write_text(file("list"), "1 a/1.wav a/2.wav\n0 a/1.wav b/1.wav\n1 b/1.wav b/2.wav\n");
  write_text(file("scores"), "0.9 a/1.wav a/2.wav\n0.1 a/1.wav b/1.wav\n");
  EXPECT_EQ(measures("scores --labels list --threshold 0.5")["fnmr"]["value"], 0.5);
  EXPECT_THAT(sh("ipse evaluate scores").err, testing::HasSubstr("line 1: it has no label"));
}

TEST_F(Batch, ALongScoreFileIsReadInBlocksThatKeepRowsAndLineNumbersWhole) {
  std::string csv = "A title\r\nreference;probe;score;label\r\n";
  for (int k = 0; k < 100'000; ++k) {
    csv += std::format("\"r\r\n{}\";p{};{},5;{}\r\n", k % 100, k % 1000, k % 2, k % 2);
  }
  const Figures figures = evaluate({write_text(file("long.csv"), csv)}).figures.at(0);
  EXPECT_EQ(figures.genuine_trials, 50'000U);
  EXPECT_EQ(figures.eer, 0);
  EXPECT_THAT([&] { return evaluate({write_text(file("long.csv"), csv + "a;b;c;1")}); },
              fails(ErrorCode::bad_file, "line 200003: the score"));
}

}  // namespace
}  // namespace ipse::test
