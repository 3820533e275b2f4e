#include <functional>

#include "media/key_events.hpp"
#include "media/motion_events.hpp"
#include "media/pen_trace.hpp"
#include "support/support.hpp"

namespace ipse::test {
namespace {

/// Each reads `file` as its own kind of table.
void as_pen(const std::string& file) {
  decode_pen_trace(Sample::from_bytes("", bytes_of(file)));
}
void as_keys(const std::string& file) {
  decode_keys(Sample::from_bytes("", bytes_of(file)));
}
void as_walk(const std::string& file) {
  decode_acceleration(Sample::from_bytes("", bytes_of(file)));
}
void as_mouse(const std::string& file) {
  decode_pointer_events(Sample::from_bytes("", bytes_of(file)));
}

/// A table that all of those read.
std::string timed(int rows, const std::function<std::string(int)>& time) {
  std::string file = "time;x;y;z;key;event\n";
  for (int row = 0; row < rows; ++row) {
    file += time(row) + ";1;2;3;a;down\n";
  }
  return file;
}

std::string in_thousands(int number, std::string_view separator) {
  if (number < 1000) return std::to_string(number);
  return std::format("{}{}{:03}", in_thousands(number / 1000, separator), separator, number % 1000);
}

TEST(NumberAudit, ThousandsSeparatorsAreRefusedThoughOnlyTheFirstSecondHasNone) {
  for (const std::string_view separator : {",", ".", " ", "\u00A0", "\xA0", "\u202F", "'"}) {
    const std::string file = timed(300, [&](int i) { return in_thousands(i * 700, separator); });
    for (const auto read : {as_pen, as_keys, as_walk, as_mouse}) {
      EXPECT_THAT([&] { read(file); },
                  testing::AllOf(fails(ErrorCode::bad_file, "line 4: \"1"),
                                 fails(ErrorCode::bad_file, "a thousands separator")));
    }
  }
}

TEST(NumberAudit, ThousandsSeparatorsAreFoundFarIntoAFile) {
  const std::string file =
      timed(6000, [](int i) { return std::to_string(i); }) + "6000;1,029;2;3;a;down\n";
  EXPECT_THAT([&] { as_mouse(file); }, fails(ErrorCode::bad_file, "line 6002: \"1,029\" may"));
}

TEST(NumberAudit, ColumnsInOneUnitAreJudgedTogether) {
  const auto refused = fails(ErrorCode::bad_file, "thousands separator");
  EXPECT_THAT([] { as_pen("x;y\n1,029;500\n1,031;510\n"); }, refused);
  EXPECT_THAT([] { as_pen("x;y\n1.029;500,5\n"); }, refused);
  EXPECT_THAT([] { as_pen("x;y\n1,029.5;1\n"); }, refused);
  EXPECT_THAT([] { as_pen("x;y\n1.234.567;1\n"); }, refused);
  EXPECT_THAT([] { as_keys("key;press;release\na;938;1,016\n"); }, refused);
  EXPECT_THAT([] { as_keys("H.a;UD.a.b;H.b\n90;1,200;80\n"); }, refused);
}

TEST(NumberAudit, TrueDecimalsAreNotTakenForThousands) {
  Random random(1);
  for (int round = 0; round < 200; ++round) {
    // With three places always, or with as many as are needed.
    const bool fixed = round % 2 == 0;
    std::size_t milliseconds = random.index(3000);
    std::string file = timed(100, [&](int) {
      const double seconds = static_cast<double>(milliseconds += 1 + random.index(30)) / 1000;
      return fixed ? std::format("{:.3f}", seconds) : std::format("{}", seconds);
    });
    if (round % 4 < 2) std::ranges::replace(file, '.', ',');
    EXPECT_NO_THROW(as_walk(file)) << file;
  }
}

TEST(NumberAudit, TimesRoundedToAnExponentAreRefused) {
  for (const char* time : {"1.70001E+12", "1,7E+18"}) {
    for (const auto read : {as_pen, as_keys, as_walk, as_mouse}) {
      EXPECT_THAT(
          [&] { read(timed(50, [&](int) { return time; })); },
          fails(ErrorCode::bad_file, std::format("line 3: the time is \"{}\" again", time)));
    }
  }
  EXPECT_NO_THROW(
      as_walk(timed(50, [](int i) { return std::format("{:.18e}", 1.7e12 + 20 * i); })));
}

TEST(NumberAudit, TimesRoundedToSecondsAreRefused) {
  for (const std::string& file :
       {timed(50, [](int i) { return std::to_string(1'700'000'000 + i / 5); }),
        timed(50, [](int i) { return std::format("12:00:{:02}", i / 5); })}) {
    for (const auto read : {as_keys, as_walk, as_mouse}) {
      EXPECT_THAT([&] { read(file); }, fails(ErrorCode::bad_file, "no fraction of a second"));
    }
  }
  EXPECT_THAT([] { as_walk("t,x,y,z\n59:59.9,1,2,3\n"); },
              fails(ErrorCode::bad_file, "line 2: the time is \"59:59.9\", not [YYYY-MM-DD ]hh"));
}

TEST(NumberAudit, ACoarseTimerMayRepeatItself) {
  EXPECT_NO_THROW(
      as_mouse(timed(50, [](int i) { return std::to_string(1'700'000'000 + i / 5 * 16); })));
}

}  // namespace
}  // namespace ipse::test
