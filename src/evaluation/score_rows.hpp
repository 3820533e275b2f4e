#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/table.hpp"

namespace ipse {

/// One line of a score file. The texts last only for the call that is given them.
struct ScoreRow {
  std::size_t line = 0;
  std::string_view reference_subject{};
  std::string_view probe_subject{};
  std::string_view reference_key{};
  std::string_view probe_key{};
  std::string_view attack{};
  std::string_view modality{};
  std::string_view group{};
  std::optional<bool> genuine{};
  float score = 0;  ///< Not a number, for a failure to acquire.
  bool is_distance = false;
  float quality = 1;
  std::optional<double> fmr{};
  std::optional<bool> accepted{};
};

/// A number, or a word for a failure.
bool is_score(std::string cell);

/// Reads a table with a header, Bob's four columns, Kaldi's three or four, or VoxSRC's three.
class ScoreReader {
 public:
  using Visit = std::function<void(const ScoreRow&)>;

  explicit ScoreReader(std::string group_column = {}) : group_column_(std::move(group_column)) {}

  enum class Form : std::uint8_t { none, table, bare };
  /// Of a file that starts so.
  static Form form_of(std::string_view start);

  /// Takes a file's text in order, in blocks of whole rows. Throws, naming the line.
  void read(std::string_view text, const Visit& visit);

  struct Columns {
    using Column = std::optional<std::size_t>;

    std::size_t score = 0;
    Column reference_key{};
    Column probe_key{};
    Column reference_subject{};
    Column probe_subject{};
    Column label{};
    Column attack{};
    Column modality{};
    Column quality{};
    Column fmr{};
    Column decision{};
    Column group{};
    bool is_distance = false;
  };

 private:
  bool find_columns(std::string_view start);

  std::string group_column_;
  std::optional<Table> table_;  ///< Only its header.
  char separator_ = ' ';        ///< Where there is none.
  Columns columns_;
  std::size_t line_ = 1;
  bool started_ = false;
};

}  // namespace ipse
