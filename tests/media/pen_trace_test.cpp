#include "media/pen_trace.hpp"

#include "support/support.hpp"

namespace ipse::test {
namespace {

constexpr std::string_view svc2004 =
    "3\r\n1 2 100 0 1350 700 50\r\n3 4 110 1 1350 700 60\r\n5 6 300 0 1350 700 70\r\n";
constexpr std::string_view csv =
    "Stroke;Pressure;Y;X;Time (ms);Tilt\n1;50;2;1;100;7\n1;60;4;3;110;7\n2;70;6;5;300;7\n";
constexpr std::string_view signature_pad =
    R"([{"penColor": "black", "points": [{"x": 1, "y": 2, "time": 100, "pressure": 50},
                                         {"x": 3, "y": 4, "time": 110, "pressure": 60}]},
        {"points": [{"x": 5, "y": 6, "time": 300, "pressure": 70}]}])";

/// Such as "1,2,100,50 3,4,110,60 | 5,6,300,70", with -1 for what is absent.
std::string read(std::string_view file) {
  std::string text;
  for (const PenPoint& point :
       decode_pen_trace(Sample::from_bytes("signature-pen", bytes_of(file)))) {
    if (!text.empty()) text += point.starts_stroke ? " | " : " ";
    text += std::format("{},{},{},{}", point.x, point.y, point.time.value_or(-1),
                        point.pressure.value_or(-1));
  }
  return text;
}

TEST(PenTrace, TheThreeFormatsAgree) {
  for (const std::string_view file : {svc2004, csv, signature_pad}) {
    EXPECT_EQ(read(file), "1,2,100,50 3,4,110,60 | 5,6,300,70") << file;
  }
}

TEST(PenTrace, TimeAndPressureMayBeAbsent) {
  EXPECT_EQ(read("x,y\n1,2\n3,4\n"), "1,2,-1,-1 3,4,-1,-1");
  EXPECT_EQ(read("2\n1 2 100 0\n3 4 110 1\n"), "1,2,100,-1 3,4,110,-1");
  EXPECT_EQ(read(R"([[{"x": 1, "y": 2, "time": 5, "color": "red"}]])"), "1,2,5,-1");
}

TEST(PenTrace, AHoveringPenLeavesNoInk) {
  EXPECT_EQ(read("x,y,p\n1,1,5\n2,2,0\n3,3,0\n4,4,5\n"), "1,1,-1,5 | 4,4,-1,5");
  EXPECT_EQ(read("x,y,pen_down\n1,1,TRUE\n2,2,FALSE\n3,3,0\n4,4,1\n"),
            "1,1,-1,-1 | 3,3,-1,-1 4,4,-1,-1");
  EXPECT_EQ(read("x,y,p\n1,1,0\n2,2,0\n"), "1,1,-1,0 2,2,-1,0") << "a mouse reports no pressure";
}

TEST(PenTrace, BadFilesNameTheCause) {
  const auto reading = [](std::string_view file) { return [=] { read(file); }; };
  EXPECT_THAT(reading("3\n1 2 3 0\n"),
              fails(ErrorCode::bad_file, "announces 3 points and holds 1"));
  EXPECT_THAT(reading(svc2004.substr(0, 60)), fails(ErrorCode::bad_file, "line 4"));
  EXPECT_THAT(reading(signature_pad.substr(0, 60)), fails(ErrorCode::bad_file, "signature_pad"));
  EXPECT_THAT(reading(R"([{"points": [{"x": 1}]}])"), fails(ErrorCode::bad_file, "'y' not found"));
  EXPECT_THAT(reading("x,y,t\n1,2,3\n4,5,\n"), fails(ErrorCode::bad_file, "point 2 has no time"));
  EXPECT_THAT(reading("x;y\n985;1\n1,029;2\n"),
              fails(ErrorCode::bad_file, "line 3: \"1,029\" may have"));
  EXPECT_THAT(reading("1,2\n3,4\n"), fails(ErrorCode::bad_file, "columns named x and y"));
  EXPECT_THAT(reading(std::string(100'000, '[') + std::string(100'000, ']')),
              fails(ErrorCode::bad_file));
}

TEST(PenTrace, DamagedFilesGivePointsOrAnError) {
  Random random(4);
  for (const std::string_view file : {svc2004, csv, signature_pad}) {
    for (int round = 0; round < 1000; ++round) {
      try {
        EXPECT_LT(read(as_text(mutated(bytes_of(file), random))).size(), 200U);
      } catch (const Error& error) {
        EXPECT_EQ(error.code(), ErrorCode::bad_file);
      }
    }
  }
}

}  // namespace
}  // namespace ipse::test
