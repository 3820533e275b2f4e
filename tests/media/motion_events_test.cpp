#include "media/motion_events.hpp"

#include <format>
#include <functional>

#include "support/support.hpp"

namespace ipse::test {
namespace {

/// Such as "0 m 1,2 | 0.02 d 3,4", with times from the first event.
std::string described(const Events& events, bool with_z) {
  std::string text;
  for (const Activity& one : events) {
    text += std::format("{}{:.3f} {} {},{}", text.empty() ? "" : " | ", one.time - events[0].time,
                        "rdums"[std::to_underlying(one.kind)], one.x, one.y);
    if (with_z) text += std::format(",{}", one.z);
  }
  return text;
}

std::string readings(std::string_view file) {
  return described(decode_acceleration(Sample::from_bytes("gait", bytes_of(file))), true);
}

std::string pointing(std::string_view file) {
  return described(decode_pointer_events(Sample::from_bytes("mouse", bytes_of(file))), false);
}

TEST(Acceleration, LoggersAndSpreadsheetsAgree) {
  for (const std::string_view file :
       {"t,ax,ay,az\n0,1.5,2,3\n0.02,4,5,6\n",
        "My walk\r\n\r\nTime (ms);Acc_Z;Acc_Y;Acc_X\r\n100;3;2;1,5\r\n120;6;5;4\r\n",
        "timestamp\tx\ty\tz\n1700000000000000000\t1.5\t2\t3\n1700000000020000000\t4\t5\t6\n",
        "time_us,x-axis,y-axis,z-axis,label\n0,1.5,2,3,walk\n20000,4,5,6,walk\n",
        "time,gFx,gFy,gFz\n2024-02-29 23:59:59.99,1.5,2,3\n2024-03-01T00:00:00.01Z,4,5,6\n",
        "time,x,y,z\n09:15:00.00,1.5,2,3\n09:15:00.02,4,5,6\n"}) {
    EXPECT_EQ(readings(file), "0.000 r 1.5,2,3 | 0.020 r 4,5,6") << file;
  }
}

TEST(Acceleration, ErrorsNameTheLineAndTheCause) {
  for (const auto& [file, words] : std::initializer_list<std::pair<std::string_view, std::string>>{
           {"ax,ay,az\n1,2,3\n", "columns named time"},
           {"t,x,y,z\n0,1,2,3\n1,1,2\n", "line 3: z is missing"},
           {"t,x,y,z\n0,1,nan,3\n", "line 2: y is \"nan\""},
           {"t,x,y,z\n2023-02-30 10:00:00,1,2,3\n", "line 2: the time"},
           {"t;x;y;z\n0;985;2;3\n1;1,029;2;3\n", "thousands"}}) {
    EXPECT_THAT(std::bind_front(readings, file), fails(ErrorCode::bad_file, words));
  }
}

TEST(Acceleration, TooManyRowsAreAnError) {
  std::string file = "t,x,y,z\n";
  for (std::size_t i = 0; i <= most_events; ++i) {
    file += "0,1,2,3\n";
  }
  EXPECT_THAT([&] { readings(file); }, fails(ErrorCode::bad_file, "limit"));
}

TEST(PointerEvents, LoggersAgree) {
  for (const std::string_view file :
       {"time,button,state,x,y\n0,NoButton,Move,1,2\n0.1,Left,Pressed,3,4\n0.2,Left,Released,3,4\n",
        "timestamp,type,clientX,clientY\n0,mousemove,1,2\n100,mousedown,3,4\n200,mouseup,,\n",
        "t,event,x,y,pressed\n0,move,1,2,\n0.1,click,3,4,True\n0.2,click,3,4,False\n",
        "t;x;y;buttons\n0;1;2;0\n0,1;3;4;1\n0,2;3;4;0\n"}) {
    EXPECT_EQ(pointing(file), "0.000 m 1,2 | 0.100 d 3,4 | 0.200 u 3,4") << file;
  }
}

TEST(PointerEvents, ScrollingAndPlacesOffTheScreenAreNoPlaces) {
  EXPECT_EQ(pointing("record timestamp,client timestamp,button,state,x,y\n"
                     "7,0.0,NoButton,Move,1,2\n7,0.1,Scroll,Down,0,0\n"
                     "7,0.2,NoButton,Move,65535,65535\n7,0.3,Left,Pressed,65535,65535\n"),
            "0.000 m 1,2 | 0.300 d 1,2");
}

TEST(PointerEvents, AButtonIsHeldOnlyIfTheFileSurelySaysSo) {
  for (const std::string_view file : {"t,x,y,buttons\n0,1,2,0.0\n0.1,3,4,1.0\n0.2,3,4,0.0\n",
                                      "t,x,y,pressed\n0,1,2,None\n0.1,3,4,Left\n0.2,3,4,no\n"}) {
    EXPECT_EQ(pointing(file), "0.000 m 1,2 | 0.100 d 3,4 | 0.200 u 3,4") << file;
  }
  EXPECT_THAT([] { pointing("t;x;y;pressed\n0;1;2;FALSCH\n"); },
              fails(ErrorCode::bad_file, "line 2: the button held is \"FALSCH\""));
}

TEST(PointerEvents, AnUnknownStateIsAnError) {
  EXPECT_THAT([] { pointing("t,state,x,y\n0,2,1,2\n"); },
              fails(ErrorCode::bad_file, "line 2: the state is \"2\""));
}

}  // namespace
}  // namespace ipse::test
