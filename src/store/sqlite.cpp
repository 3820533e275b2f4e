#include "store/sqlite.hpp"

#include <sqlite3.h>

#include "core/fail.hpp"

namespace ipse::sqlite {
namespace {

constexpr int patience_ms = 30'000;

void check(sqlite3* connection, int status) {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return;
  const char* file = sqlite3_db_filename(connection, "main");
  fail(ErrorCode::store, "the store {}: {}", file != nullptr ? file : "",
       sqlite3_errmsg(connection));
}

}  // namespace

Statement::Statement(sqlite3* connection, const char* sql) : connection_(connection) {
  sqlite3_stmt* statement = nullptr;
  check(connection, sqlite3_prepare_v2(connection, sql, -1, &statement, nullptr));
  statement_.reset(statement, sqlite3_finalize);
}

void Statement::bind(std::int64_t value) {
  check(connection_, sqlite3_bind_int64(statement_.get(), ++bound_, value));
}

void Statement::bind(std::string_view value) {
  check(connection_, sqlite3_bind_text64(statement_.get(), ++bound_, value.data(), value.size(),
                                         SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::bind(ByteView value) {
  check(connection_, sqlite3_bind_blob64(statement_.get(), ++bound_, value.data(), value.size(),
                                         SQLITE_TRANSIENT));
}

bool Statement::step() {
  const int status = sqlite3_step(statement_.get());
  check(connection_, status);
  return status == SQLITE_ROW;
}

std::int64_t Statement::integer(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}

Bytes Statement::blob(int column) const {
  const auto* bytes =
      static_cast<const std::uint8_t*>(sqlite3_column_blob(statement_.get(), column));
  return {bytes, bytes + sqlite3_column_bytes(statement_.get(), column)};
}

Database::Database(const std::filesystem::path& file) {
  sqlite3* connection = nullptr;
  const int status = sqlite3_open_v2(file.c_str(), &connection, SQLITE_OPEN_READWRITE, nullptr);
  connection_.reset(connection, sqlite3_close_v2);
  if (status != SQLITE_OK) {
    fail(ErrorCode::store, "the store {}: {}", file.string(), sqlite3_errstr(status));
  }
  sqlite3_busy_timeout(connection, patience_ms);
  // Someone who can write to the file must not get to run SQL inside us.
  sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, nullptr);
  sqlite3_db_config(connection, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);
  sqlite3_db_config(connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
}

std::int64_t Database::integer(const char* sql) {
  Statement statement = query(sql);
  return statement.step() ? statement.integer(0) : 0;
}

void Database::script(const char* sql) {
  check(connection_.get(), sqlite3_exec(connection_.get(), sql, nullptr, nullptr, nullptr));
}

// When two connections switch at once, SQLite refuses one without waiting.
void Database::use_write_ahead_log() {
  int status = SQLITE_BUSY;
  for (int waited = 0; waited < patience_ms; waited += sqlite3_sleep(10)) {
    status =
        sqlite3_exec(connection_.get(), "PRAGMA journal_mode = WAL", nullptr, nullptr, nullptr);
    if (status != SQLITE_BUSY) break;
  }
  check(connection_.get(), status);
}

void Database::roll_back() noexcept {
  sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

}  // namespace ipse::sqlite
