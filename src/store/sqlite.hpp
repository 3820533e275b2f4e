#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "core/bytes.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace ipse::sqlite {

class Statement {
 public:
  Statement(sqlite3* connection, const char* sql);

  // Each fills the next parameter.
  void bind(std::int64_t value);
  void bind(std::string_view value);
  void bind(ByteView value);

  /// Whether there is another row.
  bool step();

  [[nodiscard]] std::int64_t integer(int column) const;
  [[nodiscard]] Bytes blob(int column) const;
  [[nodiscard]] std::string text(int column) const { return std::string(as_text(blob(column))); }

 private:
  sqlite3* connection_;
  std::shared_ptr<sqlite3_stmt> statement_;
  int bound_ = 0;
};

/// A connection, for one thread at a time. Values reach SQL only as bound parameters.
class Database {
 public:
  /// The file must exist.
  explicit Database(const std::filesystem::path& file);

  template <class... Values>
  Statement query(const char* sql, const Values&... values) {
    Statement statement(connection_.get(), sql);
    (statement.bind(values), ...);
    return statement;
  }

  template <class... Values>
  void run(const char* sql, const Values&... values) {
    query(sql, values...).step();
  }

  /// The first column of the first row.
  std::int64_t integer(const char* sql);

  /// Several statements, with no values.
  void script(const char* sql);

  void use_write_ahead_log();

  /// Runs `work` as the only writer. If it throws, nothing has changed.
  template <class Work>
  void transaction(Work&& work) {
    run("BEGIN IMMEDIATE");
    try {
      std::forward<Work>(work)();
      run("COMMIT");
    } catch (...) {
      roll_back();
      throw;
    }
  }

 private:
  void roll_back() noexcept;

  std::shared_ptr<sqlite3> connection_;
};

}  // namespace ipse::sqlite
