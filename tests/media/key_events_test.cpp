#include "media/key_events.hpp"

#include "support/support.hpp"
#include "synthetic/typist.hpp"

namespace ipse::test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

std::variant<Events, FixedText> keys_in(std::string_view text) {
  return decode_keys(Sample::from_bytes("keystroke", bytes_of(text)));
}

/// As "a+0 a-90", in milliseconds from the first.
std::string events_in(std::string_view text) {
  const auto events = std::get<Events>(keys_in(text));
  std::string all;
  for (const Activity& event : events) {
    all += std::format("{}{}{:.0f} ", event.name, event.kind == Activity::Kind::down ? '+' : '-',
                       (event.time - events[0].time) * 1000);
  }
  return all;
}

auto reading(std::string text) {
  return [file = std::move(text)] { keys_in(file); };
}

TEST(KeyEvents, RowsOfStrokesOrOfEventsAreReadHoweverTheyAreSaved) {
  for (const char* text : {
           "user,session,keyname,timepress,timerelease\n7,0,a,0,90\n7,0,b,70,180\n",
           "\xEF\xBB\xBFTyping test\r\n\r\nKey;Press (s);Release "
           "(s)\r\nb;0,07;0,18\r\na;0;0,09\r\n",
           "time,key,event\n0,a,down\n70,b,down\n90,a,up\n180,b,up\n",
           "Type\tKey\tTimestamp\nkeydown\ta\t1700000000000000\nkeypress\ta\t1700000000001000\n"
           "KeyUp\ta\t1700000000090000\nkeydown\tb\t1700000000070000\nkeyup\tb\t1700000000180000",
           "t key down\n12:00:00.00 a 1\n12:00:00.07 b 1\n12:00:00.09 a 0\n12:00:00.18 b 0\n",
       }) {
    EXPECT_EQ(events_in(text), "a+0 b+70 a-90 b-180 ") << text;
  }
}

TEST(KeyEvents, SpacesCommasAndQuotationMarksAreKeysToo) {
  EXPECT_EQ(events_in("key,press,release\n ,0,50\n\",\",100,150\n\"\"\"\",200,\n"),
            " +0  -50 ,+100 ,-150 \"+200 ");
}

TEST(KeyEvents, ATableOfEntriesIsReadHoweverItIsSaved) {
  for (const char* text : {
           "subject,rep,H.a,DD.a.Shift.r,UD.a.Shift.r,H.Shift.r,DD.Shift.r.a,UD.Shift.r.a,H.a\r\n"
           "s002,1,0.1,0.08,-0.02,0.09,0.39,0.3,0.07\r\n",
           "Logins\n\nh_x;dd_x_y;h_y;dd_y_z;h_z\n0,1;0,08;0,09;0,39;0,07\n",
           "UD.y.z\tH.z\tH.x\tUD.x.y\tH.y\n300\t70\t100\t-20\t90\n",
           "H.1,H.2,H.3,UD.first,UD.second\n0.1,0.09,0.07,-0.02,0.3\n",
       }) {
    const auto entries = std::get<FixedText>(keys_in(text));
    ASSERT_EQ(entries.size(), 1) << text;
    EXPECT_THAT(entries[0].holds, Pointwise(DoubleNear(1e-9), {0.1, 0.09, 0.07})) << text;
    EXPECT_THAT(entries[0].gaps, Pointwise(DoubleNear(1e-9), {-0.02, 0.3})) << text;
  }
}

TEST(KeyEvents, WrittenEntriesAreReadBack) {
  const FixedText entries = synthetic::Typist(1).enter(1, 3);
  const auto read = std::get<FixedText>(keys_in(to_csv(entries)));
  ASSERT_EQ(read.size(), 3);
  EXPECT_THAT(read[2].holds, Pointwise(DoubleNear(1e-4), entries[2].holds));
  EXPECT_THAT(read[2].gaps, Pointwise(DoubleNear(1e-4), entries[2].gaps));
}

TEST(KeyEvents, AFaultNamesItsLineAndCauseButNoKey) {
  for (const auto& [text, words] : std::initializer_list<std::pair<const char*, const char*>>{
           {"key,press,release\na,0,90\n100,secret,200\n", "line 3: the time in column 2"},
           {"key,press,release\nsecret,90,0\n", "line 2: the key is released before"},
           {"time,key,event\n0,down,secret\n", "line 2: column 3 must say"},
           {"time,key,direction\n0,secret,1\n", "line 2: column 3 must say"},
           {"time,key,event\n0,\",down\n1,secret,down\n2,\",up\n", "line 2: a quotation mark"},
           {"session,key,press,release\n1,secret,500,590\n2,b,0,90\n", "line 3: a session starts"},
           {"key;press;release\nsecret;900;985\nb;1,029;1,120\n", "thousands separator"},
           {"H.secret,UD.secret.b,H.b\n0.1,0.2\n", "line 2: the time in column 3"},
           {"H.secret,UD.secret.b,H.b\n-0.1,0.2,0.1\n", "line 2: the hold in column 1"},
           {"H.secret,UD.secret.b,H.b\n0,1,0,2,0,1\n", "line 2: 6 values under 3"},
           {"H.secret,UD.secret.b,H.b,H.c\n", "line 1: 3 H columns need 2"},
           {"rep,H.secret,UD.secret.b,H.b\nTotal,1,2,1\n", "line 2: a row of totals"},
           {"user,key,press,release\nid,,ms,ms\n7,secret,0,90\n", "line 2: the time in column 3"},
           {"user,key,press,release\n,a,0,9\n7,b,1,9\n8,secret,2,9\n", "line 4: another person"},
           {"key,press,release\nsecret,59:59.9,59:59.9\n", "column 2 is not [YYYY-MM-DD ]hh:mm:ss"},
           {"secret\n", "not a table of keystrokes"},
       }) {
    EXPECT_THAT(reading(text), fails(ErrorCode::bad_file, words));
    EXPECT_THAT(reading(text), testing::Not(fails(ErrorCode::bad_file, "secret")));
  }
}

TEST(KeyEvents, WhatIsTooLargeIsRefused) {
  std::string many = "time,key,event\n";
  while (many.size() < 2 * most_events + 100) {
    many += "0\n";
  }
  EXPECT_THAT(reading(many), fails(ErrorCode::bad_file, "over the limit of 1000000 events"));
  EXPECT_THAT(reading(std::string(100'000, ',')), fails(ErrorCode::bad_file, "characters"));
  EXPECT_THAT(reading(to_csv(synthetic::Typist(1).enter(1, 1, std::string(65, 'a')))),
              fails(ErrorCode::bad_file, "65 keys is over the limit"));
}

TEST(KeyEvents, ADamagedFileIsReadOrRefusedAsABadFile) {
  const synthetic::Typist typist(1);
  Random random(1);
  for (const std::string& file :
       {synthetic::to_csv(typist.compose(1, 30)), to_csv(typist.enter(1, 3))}) {
    for (int round = 0; round < 300; ++round) {
      try {
        keys_in(as_text(mutated(bytes_of(file), random)));
      } catch (const Error& error) {
        EXPECT_EQ(error.code(), ErrorCode::bad_file);
      }
    }
  }
}

}  // namespace
}  // namespace ipse::test
