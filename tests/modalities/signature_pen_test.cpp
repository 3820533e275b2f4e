#include <cmath>
#include <functional>
#include <limits>
#include <numbers>

#include "support/support.hpp"
#include "synthetic/writer.hpp"

namespace ipse::test {
namespace {

using synthetic::Trace;
using synthetic::Writer;

class SignaturePen : public testing::Test {
 protected:
  [[nodiscard]] Evidence compare(const std::vector<Sample>& references, const Sample& probe) const {
    const auto encode = [&](const Sample& sample) {
      return encoder_.encode(sample).result.value_or(Template{});
    };
    std::vector<Template> templates(references.size());
    std::ranges::transform(references, templates.begin(), encode);
    return encoder_.compare(templates, std::array{encode(probe)});
  }

  [[nodiscard]] bool accepts(const std::vector<Sample>& references, const Sample& probe) const {
    return fuser_.decide(std::array{compare(references, probe)}).accepted();
  }

  [[nodiscard]] std::string refusal(const Trace& trace) const {
    return encoder_.encode(Sample::signature_pen(trace)).refusal.value_or(Reason{}).code;
  }

  Encoder encoder_;
  Fuser fuser_;
};

Sample changed(Trace trace, const std::function<void(PenPoint&)>& change) {
  std::ranges::for_each(trace, change);
  return Sample::signature_pen(trace);
}

Trace drawn(const std::function<PenPoint(double)>& at) {
  Trace trace(100);
  for (int i = 0; i < 100; ++i) {
    trace[i] = at(i / 100.0);
  }
  return trace;
}

TEST_F(SignaturePen, WritersPassAndForgersAndStrangersDoNot) {
  int writers = 0;
  int others = 0;
  for (int writer = 10; writer < 50; ++writer) {
    const std::vector<Sample> references = signatures(writer, 1 + writer % 10);
    writers += accepts(references, signature(writer, 99)) ? 1 : 0;
    others += accepts(references, forgery(writer, 1)) ? 1 : 0;
    others += accepts(references, signature(writer + 1, 1)) ? 1 : 0;
  }
  EXPECT_GE(writers, 36);
  EXPECT_EQ(others, 0);
}

TEST_F(SignaturePen, UnitsOriginAndTheDirectionOfYDoNotMatter) {
  Random random(1);
  for (int writer = 1; writer <= 12; ++writer) {
    const double scale = std::exp(random.uniform(-8, 8));
    const double seconds = std::pow(1000.0, writer % 4 - 1);
    const Sample other_device = changed(Writer(writer).sign(9), [&](PenPoint& point) {
      point = {.x = (point.x + 1e6) * scale,
               .y = point.y * (writer % 2 == 0 ? scale : -scale),
               .time = (point.time.value_or(0) + 1.7e12) * seconds,
               .pressure = point.pressure.value_or(0) / 1023,
               .starts_stroke = point.starts_stroke};
    });
    EXPECT_NEAR(compare(signatures(writer, 3), other_device).llr.value,
                compare(signatures(writer, 3), signature(writer, 9)).llr.value, 0.05);
  }
}

TEST_F(SignaturePen, AnotherRateOrACoarseClockStillMatches) {
  for (int writer = 1; writer <= 6; ++writer) {
    Trace sparse = Writer(writer).sign(9);
    std::erase_if(sparse, [](const PenPoint& p) {
      return std::fmod(p.time.value_or(0), 20) != 0 && !p.starts_stroke;
    });
    EXPECT_TRUE(accepts(signatures(writer, 5), Sample::signature_pen(sparse))) << writer;

    const Sample repeating = changed(Writer(writer).sign(9), [](PenPoint& point) {
      point.time = std::floor(point.time.value_or(0) / 20) * 20;
    });
    EXPECT_TRUE(accepts(signatures(writer, 5), repeating)) << writer;
  }
}

TEST_F(SignaturePen, LeavingChannelsOutCountsForLessAndHelpsNoForger) {
  const auto bare = [](PenPoint& point) { point.time = point.pressure = std::nullopt; };
  for (int writer = 1; writer <= 10; ++writer) {
    const Evidence shape_only =
        compare(signatures(writer, 5), changed(Writer(writer).sign(9), bare));
    EXPECT_LT(shape_only.quality, 0.5);
    EXPECT_GT(shape_only.llr.value, 0);
    EXPECT_FALSE(accepts(signatures(writer, 5), changed(Writer(writer).forge(9), bare)));
  }
}

TEST_F(SignaturePen, CopiesOfOneReferenceCountAsOne) {
  const Evidence copies = compare(std::vector(5, signature(1, 1)), signature(1, 9));
  EXPECT_EQ(copies.references, 1);
  EXPECT_EQ(copies.llr, compare({signature(1, 1)}, signature(1, 9)).llr);
}

TEST_F(SignaturePen, SloppyReferencesLetNoOneElseIn) {
  for (int writer = 1; writer <= 15; ++writer) {
    const std::vector sloppy = {signature(writer, 1), forgery(writer, 1), forgery(writer, 2),
                                signature(90, 1), signature(91, 1)};
    EXPECT_FALSE(accepts(sloppy, signature(writer + 1, 1)));
    EXPECT_FALSE(accepts(sloppy, forgery(writer, 3)));
  }
}

TEST_F(SignaturePen, WhatAnyoneCouldDrawIsRefused) {
  constexpr double turn = 2 * std::numbers::pi;
  Random random(2);
  EXPECT_EQ(refusal({}), "dot");
  EXPECT_EQ(refusal(drawn([](double) { return PenPoint{5, 5}; })), "dot");
  EXPECT_EQ(refusal(drawn([&](double) { return PenPoint{random.normal(), random.normal()}; })),
            "dot");
  EXPECT_EQ(refusal(drawn([](double t) { return PenPoint{t, 0}; })), "straight_line");
  EXPECT_EQ(
      refusal(drawn([](double t) { return PenPoint{std::sin(20 * t), 2 * std::sin(20 * t)}; })),
      "straight_line");
  EXPECT_EQ(refusal(drawn([](double t) { return PenPoint{t, std::abs(t - 0.3)}; })), "too_simple");
  EXPECT_EQ(
      refusal(drawn([](double t) { return PenPoint{std::cos(turn * t), std::sin(turn * t)}; })),
      "too_simple");
}

TEST_F(SignaturePen, WildNumbersGiveARefusalOrAFiniteScore) {
  Trace not_finite = Writer(1).sign(9);
  not_finite[7].y = std::numeric_limits<double>::quiet_NaN();
  EXPECT_EQ(refusal(not_finite), "not_finite");

  Random random(3);
  for (int round = 0; round < 200; ++round) {
    Trace trace = Writer(1).sign(9);
    PenPoint& point = trace[random.index(trace.size())];
    const double wild = std::pow(10.0, random.uniform(-300, 30)) * (round % 2 == 0 ? 1 : -1);
    if (round % 3 == 0) point.x = wild;
    if (round % 3 == 1) point.time = wild;
    if (round % 3 == 2) point.pressure = wild;
    if (!refusal(trace).empty()) continue;
    EXPECT_TRUE(std::isfinite(compare(signatures(1, 2), Sample::signature_pen(trace)).llr.value));
  }
}

}  // namespace
}  // namespace ipse::test
