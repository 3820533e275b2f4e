#include "auth/policy.hpp"

#include <limits>

#include "support/support.hpp"

namespace ipse::test {
namespace {

Evidence face(double llr) {
  return {.trait = "face", .encoder = "sface-1", .quality = 0.9, .llr = {llr}};
}

Evidence voice(double llr) {
  return {.trait = "voice", .encoder = "campplus-1", .quality = 0.9, .llr = {llr}};
}

std::string answer(const std::vector<Evidence>& evidence, double fmr = 1e-4) {
  const Decision decision = Fuser({.fmr = FalseMatchRate(fmr)}).decide(evidence);
  return std::format("{} {}", to_string(decision.outcome), codes(decision.reasons));
}

TEST(Policy, OneTraitDecidesAtTheRateAskedFor) {
  EXPECT_EQ(answer({face(15)}), "accept ");
  EXPECT_EQ(answer({face(3)}), "retry weak_evidence:face");
  EXPECT_EQ(answer({face(3)}, 1e-2), "accept ");
  EXPECT_EQ(answer({face(-5)}), "reject mismatch");
}

TEST(Policy, AStolenTraitCannotCarryAnother) {
  EXPECT_EQ(answer({face(60), voice(-3)}), "reject mismatch");
  EXPECT_EQ(answer({face(60), voice(0)}), "retry weak_evidence:voice");
  EXPECT_EQ(answer({face(60), voice(1)}), "retry weak_evidence:voice");
  EXPECT_EQ(answer({face(-1), voice(60)}), "retry weak_evidence:face");
}

TEST(Policy, TwoFairTraitsSettleWhatNeitherDoes) {
  EXPECT_EQ(answer({face(4)}), "retry weak_evidence:face");
  EXPECT_EQ(answer({voice(6)}), "retry weak_evidence:voice");
  EXPECT_EQ(answer({face(4), voice(6)}), "accept ");
}

TEST(Policy, WhatIsNotFiniteNeverAccepts) {
  for (const double bad :
       {std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::infinity()}) {
    EXPECT_EQ(answer({face(bad)}), "reject mismatch");
    EXPECT_EQ(answer({face(30), voice(bad)}), "reject mismatch");
  }
}

TEST(Policy, NoEvidenceOrOneTraitTwiceIsAnError) {
  EXPECT_THAT([] { answer({}); }, fails(ErrorCode::invalid_argument));
  EXPECT_THAT([] { answer({face(4), face(4)}); }, fails(ErrorCode::invalid_argument));
}

TEST(Policy, MoreEvidenceOrMoreRiskNeverGivesAWorseAnswer) {
  const Pack pack = Pack::load("default");
  const Policy policy(pack);
  Random random(1);
  for (int round = 0; round < 3000; ++round) {
    const double a = random.uniform(-5, 15);
    const double b = random.uniform(-5, 15);
    const Verdict verdict = policy.judge(std::array{face(a), voice(b)}, 1e-4);
    ASSERT_GE(policy.judge(std::array{face(a + 1), voice(b)}, 1e-4).outcome, verdict.outcome);
    ASSERT_GE(policy.judge(std::array{face(a), voice(b)}, 1e-3).outcome, verdict.outcome);
    ASSERT_TRUE(verdict.outcome != Outcome::accept || (a > 0 && b > 0 && verdict.fmr <= 1e-4));
  }
}

}  // namespace
}  // namespace ipse::test
