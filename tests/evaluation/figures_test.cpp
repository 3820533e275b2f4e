#include <numbers>

#include "evaluation/figures/analysis.hpp"
#include "evaluation/figures/friedman.hpp"
#include "support/support.hpp"

namespace ipse::test {
namespace {

/// Everyone's probes against everyone's reference, with whole scores so that there are ties.
struct DrawnGallery {
  DrawnGallery(Random& random, std::uint32_t people, std::uint32_t each) {
    log.shape = TrialLog::Shape::gallery;
    log.has_matches = log.has_decisions = false;
    for (std::uint32_t side = 0; side < people * (each + 1); ++side) {
      log.sides.push_back({std::to_string(side), log.people.number(std::to_string(side % people))});
    }
    for (std::uint32_t probe = people; probe < log.sides.size(); ++probe) {
      std::vector<float>& row = rows.emplace_back();
      for (std::uint32_t reference = 0; reference < people; ++reference) {
        const bool own = probe % people == reference;
        row.push_back(static_cast<float>(std::round(random.normal(own ? 3 : -2, 3))));
        (own ? genuine : impostor).push_back(row.back());
        log.add({reference, probe, row.back(), own ? TrialKind::genuine : TrialKind::impostor});
      }
    }
  }

  TrialLog log;
  std::vector<std::vector<float>> rows;
  std::vector<float> genuine;
  std::vector<float> impostor;
};

double mean_over(const std::vector<float>& scores, const std::function<double(float)>& value) {
  double sum = 0;
  for (const float score : scores) {
    sum += value(score);
  }
  return sum / static_cast<double>(scores.size());
}

double reaching(const std::vector<float>& scores, float threshold) {
  return mean_over(scores, [&](float score) { return score >= threshold; });
}

/// Each measure straight from its definition, with a threshold of 1.
std::map<std::string, double> by_definition(const DrawnGallery& drawn) {
  const std::vector<float>& genuine = drawn.genuine;
  const std::vector<float>& impostor = drawn.impostor;
  const auto mates = static_cast<double>(genuine.size());
  const auto others = static_cast<double>(impostor.size());
  const auto precision = [&](float at) {
    const double hits = mates * reaching(genuine, at);
    return hits / (hits + others * reaching(impostor, at));
  };
  const auto bits = [](float llr) { return std::log2(1 + std::exp(double{llr})); };
  double min_dcf = 1;
  for (const float at : genuine) {
    min_dcf = std::min(min_dcf, 1 - reaching(genuine, at) + 99 * reaching(impostor, at));
  }
  double first = 0;
  for (const auto& [probe, row] : std::views::enumerate(drawn.rows)) {
    first += reaching(row, row[probe % row.size()]) * static_cast<double>(row.size()) < 1.5 ? 1 : 0;
  }
  const double recall = reaching(genuine, 1);
  return {{"auc", mean_over(genuine,
                            [&](float at) {
                              return 1 - (reaching(impostor, at) + reaching(impostor, at + 1)) / 2;
                            })},
          {"auc_pr", mean_over(genuine, precision)},
          {"min_dcf", min_dcf},
          {"cllr",
           (mean_over(genuine, [&](float s) { return bits(-s); }) + mean_over(impostor, bits)) / 2},
          {"fmr", reaching(impostor, 1)},
          {"fnmr", 1 - recall},
          {"precision", precision(1)},
          {"f1", 2 / (1 / precision(1) + 1 / recall)},
          {"accuracy", (mates * recall + others * (1 - reaching(impostor, 1))) / (mates + others)},
          {"rank_1", first / mates}};
}

TEST(Measures, AgreeWithTheirDefinitionsAndLieWithinTheirIntervals) {
  Random random(1);
  for (int round = 0; round < 12; ++round) {
    const DrawnGallery drawn(random, 8 + random.index(10), 3 + random.index(3));
    const Figures figures = analyse(drawn.log, {.threshold = 1}, 1).figures.at(0);
    for (const auto& [name, expected] : by_definition(drawn)) {
      const Measure* measure = figures.find(name);
      ASSERT_NE(measure, nullptr) << name;
      EXPECT_NEAR(measure->value.value_or(-1), expected, 1e-6) << name;
      const auto [low, high] = measure->interval.value_or(Measure::Interval{1, 0});
      EXPECT_THAT(expected, testing::AllOf(testing::Ge(low - 1e-6), testing::Le(high + 1e-6)))
          << name;
    }
    EXPECT_LE(figures.find("min_cllr")->value, figures.find("cllr")->value);
  }
}

TEST(Measures, ARateThatTheTrialsCannotCountHasNoValueAndMissesItsLimit) {
  Random random(2);
  const Report report{.figures = analyse(DrawnGallery(random, 10, 2).log, {}, 1).figures};
  EXPECT_TRUE(report.figures[0].find("fnmr_at_0.01")->rough);
  EXPECT_FALSE(report.figures[0].find("fnmr_at_0.001")->value);
  EXPECT_THAT(missed_limits(report, {{"eer", Limit::Kind::at_most, 0.9}}), testing::IsEmpty());
  EXPECT_THAT(missed_limits(report, {{"fnmr_at_0.001", Limit::Kind::at_most, 1}}),
              testing::ElementsAre(testing::HasSubstr("was not measured")));
}

TEST(Measures, IntervalsAreWideWhenOnePersonMakesAllTheErrors) {
  const auto width = [](bool one_person) {
    TrialLog log;
    for (std::uint32_t person = 0; person < 20; ++person) {
      log.sides.push_back({"", log.people.number(std::to_string(person))});
      for (std::uint32_t k = 0; k < 20; ++k) {
        log.add({.reference = person, .probe = person, .matched = (one_person ? person : k) > 0});
      }
    }
    const auto interval = analyse(log, {}, 1).figures.at(0).find("fnmr")->interval;
    return interval ? interval->high - interval->low : -1;
  };
  EXPECT_GT(width(true), 0.1);
  EXPECT_NEAR(width(false), 0, 1e-6);
}

// The expected values are SciPy's friedmanchisquare on the same table.
TEST(Friedman, AgreesWithSciPyWhereThereAreTies) {
  const std::vector<PersonalErrors> systems{
      {"a", {{"1", 0.1}, {"2", 0.0}, {"3", 0.2}, {"4", 0.1}, {"5", 0.0}, {"alone", 0.9}}},
      {"b", {{"1", 0.2}, {"2", 0.0}, {"3", 0.3}, {"4", 0.3}, {"5", 0.1}}},
      {"c", {{"1", 0.3}, {"2", 0.4}, {"3", 0.3}, {"4", 0.2}, {"5", 0.5}}},
      {"d", {{"1", 0.0}, {"2", 0.1}, {"3", 0.1}, {"4", 0.2}, {"5", 0.2}}}};
  const FriedmanTest four = friedman_test(systems).value_or(FriedmanTest{});
  EXPECT_EQ(four.people, 5U);
  EXPECT_NEAR(four.statistic, 7.851064, 1e-5);
  EXPECT_NEAR(four.p_value, 0.049192, 1e-5);
  const auto three = friedman_test(std::span(systems).first(3)).value_or(FriedmanTest{});
  EXPECT_NEAR(three.p_value, 0.024180, 1e-5);
}

}  // namespace
}  // namespace ipse::test
