#include <sys/stat.h>

#include <fstream>
#include <limits>
#include <thread>

#include "core/locations.hpp"
#include "core/parallel.hpp"
#include "support/support.hpp"

namespace ipse::test {
namespace {

TEST(Files, BadOnesAreRefusedWithTheCause) {
  const ScratchFolder folder;
  const auto reading = [](const fs::path& file) { return [=] { read_file(file, megabyte); }; };
  EXPECT_THAT(reading(folder.path() / "none"), fails(ErrorCode::bad_file, "No such file"));
  EXPECT_THAT(reading(folder.path()), fails(ErrorCode::bad_file, "a folder"));
  EXPECT_THAT(reading(write_text(folder.path() / "a", "")), fails(ErrorCode::bad_file, "empty"));
  fs::resize_file(folder.path() / "a", 100'000 * megabyte);
  EXPECT_THAT(reading(folder.path() / "a"), fails(ErrorCode::bad_file, "limit of 1 MB"));
  EXPECT_THAT(reading("/dev/zero"), fails(ErrorCode::bad_file, "limit of 1 MB"));
}

TEST(Files, APipeIsAFile) {
  const ScratchFolder folder;
  const fs::path pipe = folder.path() / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  const std::string sent(300'000, 'x');
  const std::jthread writer([&] { std::ofstream(pipe) << sent; });
  EXPECT_EQ(as_text(read_file(pipe, megabyte)), sent);
}

TEST(Files, AnUnfinishedWriteLeavesTheOldFileAndNothingElse) {
  const ScratchFolder folder;
  const fs::path file = write_text(folder.path() / "a", "old");
  AtomicFile(file, Access::owner).write(bytes_of(std::string_view("new")));
  EXPECT_EQ(read_text(file), "old");
  EXPECT_EQ(std::ranges::distance(fs::directory_iterator(folder.path())), 1);
}

TEST(Locations, GoFromTheOptionToTheVariableToXdgToHome) {
  const ScopedVariable home("HOME", "/h");
  const ScopedVariable no_store("IPSE_STORE", "");
  const ScopedVariable relative("XDG_DATA_HOME", "ignored");
  EXPECT_EQ(store_location({}), "/h/.local/share/ipse/people.db");
  const ScopedVariable xdg("XDG_DATA_HOME", "/x");
  EXPECT_EQ(store_location({}), "/x/ipse/people.db");
  const ScopedVariable store("IPSE_STORE", "/v.db");
  EXPECT_EQ(store_location({}), "/v.db");
  EXPECT_EQ(store_location("/o.db"), "/o.db");
}

TEST(ParallelFor, ReportsTheEarliestFailure) {
  const auto work = [](std::size_t i) {
    if (i >= 7) fail(ErrorCode::internal, "at {}.", i);
  };
  EXPECT_THAT([&] { parallel_for(100, 4, work); }, fails(ErrorCode::internal, "at 7."));
}

TEST(Types, RefuseWhatMakesNoSense) {
  for (const double rate : {0.0, -1.0, 0.5, 1e-12, std::numeric_limits<double>::quiet_NaN()}) {
    EXPECT_THAT([&] { FalseMatchRate{rate}; }, fails(ErrorCode::invalid_argument)) << rate;
  }
  for (const std::string& id :
       std::vector<std::string>{"", "a\nb", "\xFF", std::string(257, 'a')}) {
    EXPECT_THAT([&] { PersonId{id}; }, fails(ErrorCode::invalid_argument)) << id;
  }
  EXPECT_EQ(PersonId("Zoë 李").str(), "Zoë 李");
}

}  // namespace
}  // namespace ipse::test
