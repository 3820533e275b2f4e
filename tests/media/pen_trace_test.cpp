#include "media/pen_trace.hpp"

#include <functional>

#include "support/media_files.hpp"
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

std::string fpg(int bits = 32) {
  const std::vector<PenPoint> points = {{.x = 0, .y = 0, .pressure = 50},
                                        {.x = -3, .y = 4, .pressure = 60},
                                        {.x = 4, .y = 5, .pressure = 0},
                                        {.x = 5, .y = -6, .pressure = 70}};
  return std::string(as_text(fpg_file(points, bits)));
}

TEST(PenTrace, AnFpgFileIsTimedByItsRate) {
  EXPECT_EQ(read(fpg(32)), "0,0,0,50 -3,4,10,60 | 5,-6,30,70");
  EXPECT_EQ(read(fpg(16)), read(fpg(32)));
  EXPECT_EQ(read(fpg().replace(36, 1, 1, 50)), "0,0,0,50 -3,4,20,60 | 5,-6,60,70");
  EXPECT_EQ(read("FPG files, converted\nx,y\n1,2\n"), "1,2,-1,-1");
}

TEST(PenTrace, ABadFpgFileNamesTheCause) {
  for (const auto& [file, words] : std::initializer_list<std::pair<std::string, std::string>>{
           {fpg().substr(0, 135), "truncated"},
           {fpg().replace(6, 1, 1, 2), "format 2"},
           {fpg().replace(16, 1, 1, 24), "24 bits"},
           {fpg().replace(26, 1, 1, 2), "damaged FPG header"},
           {fpg().replace(33, 1, 1, 1), "over the limit"}}) {
    EXPECT_THAT(std::bind_front(read, file), fails(ErrorCode::bad_file, words));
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
  const std::string binary = fpg();
  for (const std::string_view file : {svc2004, csv, signature_pad, std::string_view(binary)}) {
    for (int round = 0; round < 1000; ++round) {
      try {
        EXPECT_LT(read(as_text(mutated(bytes_of(file), random))).size(), 400U);
      } catch (const Error& error) {
        EXPECT_EQ(error.code(), ErrorCode::bad_file);
      }
    }
  }
}

}  // namespace
}  // namespace ipse::test
