#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/files.hpp"

namespace ipse {

struct Row {
  std::size_t line = 0;  ///< In the file, from 1.
  std::vector<std::string> cells;

  /// Empty if there is no such column, or the row stops before it.
  [[nodiscard]] std::string_view cell(std::optional<std::size_t> column) const;
  /// Throws, naming the line, unless the cell is a number. A decimal comma is understood.
  [[nodiscard]] double number(std::size_t column, std::string_view name) const;
};

/// `text` less any byte-order mark. Throws for a workbook, UTF-16 or other binary data.
std::string_view plain_text(std::string_view text);

/// Splits on `separator`, with RFC 4180's quoting; a space stands for any run of blanks.
/// Cells are trimmed, and rows with nothing in them dropped. Stops after `most` rows.
std::vector<Row> split_rows(std::string_view text, char separator, std::size_t most = SIZE_MAX);
/// The same, with one row in memory at a time. Gives the number of the line that follows.
std::size_t for_each_row(std::string_view text, char separator,
                         const std::function<void(Row&)>& visit, std::size_t first_line = 1);

/// Reads a file of any length, in blocks of whole rows. The messages do not name it.
void for_each_block_of_rows(const fs::path& file,
                            const std::function<void(std::string_view)>& visit);
/// Enough of a file to tell its form by.
std::string first_rows_of(const fs::path& file);

/// Delimited text with a header row, as spreadsheets and people save it: commas, semicolons,
/// tabs, bars or spaces; any line ends; titles above the header.
class Table {
 public:
  /// The names that one column goes by: lower case, letters and digits only.
  using Names = std::initializer_list<std::string_view>;

  /// The header is the first row that has all the `required` columns. Absent if there is none.
  static std::optional<Table> parse(std::string_view text, std::initializer_list<Names> required);

  /// The same, but with no rows yet.
  static std::optional<Table> header_of(std::string_view text,
                                        std::initializer_list<Names> required);
  /// Those under the header, of that text or of what follows it, as the free function does.
  std::size_t for_each_row(std::string_view text, const std::function<void(Row&)>& visit,
                           std::size_t first_line = 1) const;

  /// A header matches whatever its case, spaces, punctuation and bracketed unit.
  [[nodiscard]] std::optional<std::size_t> column(Names names) const;
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }

  static std::string normalise(std::string_view header);

 private:
  char separator_ = ',';
  Row header_;
  std::vector<std::string> headers_;
  std::vector<Row> rows_;
};

/// `text` as a CSV cell that a spreadsheet shows as text and never runs as a formula.
std::string csv_cell(std::string_view text);

}  // namespace ipse
