#include "store/store.hpp"

#include "support/support.hpp"

namespace ipse::test {
namespace {

class StoreFile : public testing::Test {
 protected:
  std::unique_ptr<Store> created() {
    Store::create(file_, "fingerprint");
    return Store::open(file_);
  }

  static void put(Store& store, const std::string& person, const std::string& record) {
    store.write(person, [&](const auto&, std::int64_t) {
      return Bytes(std::from_range, bytes_of(record));
    });
  }

  [[nodiscard]] bool any_file_holds(std::string_view text) const {
    return std::ranges::any_of(fs::directory_iterator(folder_.path()), [&](const fs::path& file) {
      return read_text(file).contains(text);
    });
  }

  ScratchFolder folder_;
  fs::path file_ = folder_.path() / "people.db";
};

TEST_F(StoreFile, IsMadeOnlyWhenAskedAndForItsOwnerAlone) {
  EXPECT_EQ(Store::open(file_), nullptr);
  EXPECT_FALSE(fs::exists(file_));
  EXPECT_EQ(created()->key_fingerprint(), "fingerprint");
  EXPECT_EQ(fs::status(file_).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(StoreFile, NumbersItsChangesAndUndoesAFailedOne) {
  const auto store = created();
  put(*store, "a", "1");
  EXPECT_TRUE(store->remove("a"));
  EXPECT_THAT(
      [&] {
        store->write("b",
                     [](const auto&, std::int64_t) -> Bytes { fail(ErrorCode::internal, "no"); });
      },
      fails(ErrorCode::internal));
  put(*store, "a", "2");
  EXPECT_EQ(store->find("a").value_or(StoredRecord{}).generation, 3);
  EXPECT_FALSE(store->find("b"));
}

TEST_F(StoreFile, RemovedAndReplacedRecordsLeaveNoBytesBehind) {
  const auto store = created();
  put(*store, "removed person", std::string(9000, 'R'));
  put(*store, "b", std::string(9000, 'O'));
  ASSERT_TRUE(any_file_holds("RRRRRRRR"));
  store->remove("removed person");
  EXPECT_FALSE(any_file_holds("RRRRRRRR") || any_file_holds("removed person"));
  put(*store, "b", "new");
  EXPECT_FALSE(any_file_holds("OOOOOOOO"));
}

TEST_F(StoreFile, OtherFilesAreRefusedAndLeftAlone) {
  const std::string letter(300, 'x');
  write_text(file_, letter);
  EXPECT_THAT([&] { created(); }, fails(ErrorCode::store, "not a database"));
  EXPECT_EQ(read_text(file_), letter);

  write_text(file_, "");
  sqlite::Database(file_).run("CREATE TABLE recipes (name)");
  EXPECT_THAT([&] { created(); }, fails(ErrorCode::store, "another program's"));
}

TEST_F(StoreFile, ALaterFormatIsRefused) {
  created();
  sqlite::Database(file_).run("PRAGMA user_version = 2");
  EXPECT_THAT([&] { Store::open(file_); }, fails(ErrorCode::store, "later Ipse"));
}

}  // namespace
}  // namespace ipse::test
