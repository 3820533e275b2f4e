#include "core/table.hpp"

#include <algorithm>
#include <ranges>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace ipse {
namespace {

constexpr std::size_t most_title_rows = 20;
constexpr std::size_t rows_a_block_bytes = megabyte;
constexpr std::size_t first_rows_bytes = 65536;

/// Text pasted from a web page brings no-break spaces with it.
std::string_view without_padding(std::string_view cell) {
  constexpr std::string_view no_break = "\u00A0";
  for (cell = trim(cell); cell.starts_with(no_break); cell = trim(cell)) {
    cell.remove_prefix(no_break.size());
  }
  for (; cell.ends_with(no_break); cell = trim(cell)) {
    cell.remove_suffix(no_break.size());
  }
  return cell;
}

/// Up to the last line end that is outside quotation marks, and not perhaps half of a CR LF.
std::size_t length_of_whole_rows(std::string_view text) {
  bool quoted = std::ranges::count(text, '"') % 2 == 1;
  for (std::size_t end = text.size(); end > 0; --end) {
    const char c = text[end - 1];
    quoted = quoted != (c == '"');
    if (!quoted && (c == '\n' || (c == '\r' && end < text.size()))) return end;
  }
  return 0;
}

class Splitter {
 public:
  Splitter(std::string_view text, char separator, std::size_t line)
      : rest_(text), separator_(separator), line_(line) {}

  [[nodiscard]] std::size_t line() const { return line_; }

  /// False at the end. It reuses the row's memory, as a file may have a hundred million.
  bool next(Row& row) {
    while (!rest_.empty()) {
      row.line = line_;
      row.cells.resize(read_cells(row.cells));
      if (!row.cells.empty()) return true;
    }
    return false;
  }

 private:
  /// Gives their number, less any empty ones at the end.
  std::size_t read_cells(std::vector<std::string>& cells) {
    for (std::size_t count = 1, filled = 0;; ++count) {
      if (cells.size() < count) cells.emplace_back();
      skip_blanks();
      read_cell(cells[count - 1]);
      if (!cells[count - 1].empty()) filled = count;
      if (separator_ == ' ') skip_blanks();
      if (rest_.empty() || take_line_end()) return filled;
      if (separator_ != ' ') rest_.remove_prefix(1);
    }
  }

  [[nodiscard]] bool ends_cell(char c) const {
    return c == separator_ || c == '\n' || c == '\r' || (separator_ == ' ' && c == '\t');
  }

  void skip_blanks() {
    while (rest_.starts_with(' ') || (separator_ != '\t' && rest_.starts_with('\t'))) {
      rest_.remove_prefix(1);
    }
  }

  bool take_line_end() {
    if (!rest_.starts_with('\n') && !rest_.starts_with('\r')) return false;
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : 1);
    ++line_;
    return true;
  }

  void read_cell(std::string& value) {
    value.clear();
    if (rest_.starts_with('"')) value = quoted();
    const auto length = static_cast<std::size_t>(
        std::ranges::find_if(rest_, [&](char c) { return ends_cell(c); }) - rest_.begin());
    value += without_padding(rest_.substr(0, length));
    rest_.remove_prefix(length);
  }

  std::string quoted() {
    std::string value;
    while (true) {
      const std::size_t close = rest_.find('"', 1);
      if (close == std::string_view::npos) {
        fail(ErrorCode::bad_file, "line {}: a quotation mark is never closed", line_);
      }
      value += rest_.substr(1, close - 1);
      rest_.remove_prefix(close + 1);
      if (!rest_.starts_with('"')) break;
      value += '"';
    }
    line_ += static_cast<std::size_t>(std::ranges::count(value, '\n'));
    return value;
  }

  std::string_view rest_;
  char separator_;
  std::size_t line_;
};

}  // namespace

std::string_view Row::cell(std::optional<std::size_t> column) const {
  return column && *column < cells.size() ? cells[*column] : std::string_view{};
}

double Row::number(std::size_t column, std::string_view name) const {
  std::string text(cell(column));
  if (text.empty()) fail(ErrorCode::bad_file, "line {}: {} is missing", line, name);
  if (constexpr std::string_view minus = "\u2212"; text.starts_with(minus)) {
    text.replace(0, minus.size(), "-");
  }
  const std::size_t comma = text.find(',');
  if (comma != std::string::npos) text[comma] = '.';
  const auto value = parse_number(text);
  if (!value) {
    fail(ErrorCode::bad_file, "line {}: {} is \"{:.40}\", not a number", line, name, cell(column));
  }
  return *value;
}

std::string_view plain_text(std::string_view text) {
  if (text.starts_with("PK\3\4") || text.starts_with("\xD0\xCF\x11\xE0")) {
    fail(ErrorCode::bad_file, "not text, but a workbook or an archive; save it as CSV UTF-8");
  }
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    fail(ErrorCode::bad_file, "not UTF-8 text, but UTF-16; save it as CSV UTF-8");
  }
  if (text.contains('\0')) fail(ErrorCode::bad_file, "not UTF-8 text, but binary data or UTF-16");
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  return text;
}

std::size_t for_each_row(std::string_view text, char separator,
                         const std::function<void(Row&)>& visit, std::size_t first_line) {
  Splitter splitter(text, separator, first_line);
  for (Row row; splitter.next(row);) {
    visit(row);
  }
  return splitter.line();
}

std::vector<Row> split_rows(std::string_view text, char separator, std::size_t most) {
  std::vector<Row> rows;
  Splitter splitter(text, separator, 1);
  for (Row row; rows.size() < most && splitter.next(row);) {
    rows.push_back(row);
  }
  return rows;
}

void for_each_block_of_rows(const fs::path& file,
                            const std::function<void(std::string_view)>& visit) {
  std::string text;
  for_each_piece(file, [&](ByteView piece) {
    if (text.size() >= rows_a_block_bytes) {
      const std::size_t whole = length_of_whole_rows(text);
      if (whole > 0) visit(std::string_view(text).substr(0, whole));
      text.erase(0, whole);
    }
    if (text.size() > 4 * rows_a_block_bytes) {
      plain_text(text);
      fail(ErrorCode::bad_file, "a row is over 4 MB long, or a quotation mark is never closed");
    }
    text += as_text(piece);
    return true;
  });
  visit(text);
}

std::string first_rows_of(const fs::path& file) {
  std::string text;
  for_each_piece(file, [&](ByteView piece) {
    text += as_text(piece);
    return text.size() < first_rows_bytes;
  });
  const std::size_t whole = text.size() < first_rows_bytes ? 0 : length_of_whole_rows(text);
  if (whole > 0) text.resize(whole);
  return text;
}

std::optional<Table> Table::parse(std::string_view text, std::initializer_list<Names> required) {
  std::optional<Table> table = header_of(text, required);
  if (table) table->for_each_row(text, [&](Row& row) { table->rows_.push_back(std::move(row)); });
  return table;
}

std::optional<Table> Table::header_of(std::string_view text,
                                      std::initializer_list<Names> required) {
  Table table;
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    for (const Row& header : split_rows(text, separator, most_title_rows + 1)) {
      table.headers_.assign_range(header.cells | std::views::transform(normalise));
      const auto is_there = [&](Names names) { return table.column(names).has_value(); };
      if (!std::ranges::all_of(required, is_there)) continue;
      table.separator_ = separator;
      table.header_ = header;
      return table;
    }
  }
  return std::nullopt;
}

std::size_t Table::for_each_row(std::string_view text, const std::function<void(Row&)>& visit,
                                std::size_t first_line) const {
  const auto take = [&](Row& row) {
    if (row.line <= header_.line || row.cells == header_.cells) return;
    if (row.cells.size() > header_.cells.size()) {
      fail(ErrorCode::bad_file, "line {}: {} values under {} column names", row.line,
           row.cells.size(), header_.cells.size());
    }
    visit(row);
  };
  return ipse::for_each_row(text, separator_, take, first_line);
}

std::optional<std::size_t> Table::column(Names names) const {
  for (const std::string_view name : names) {
    const auto found = std::ranges::find(headers_, name);
    if (found == headers_.end()) continue;
    if (std::ranges::count(headers_, name) > 1) {
      fail(ErrorCode::bad_file, "two columns are named \"{}\"", name);
    }
    return static_cast<std::size_t>(found - headers_.begin());
  }
  return std::nullopt;
}

std::string Table::normalise(std::string_view header) {
  std::string name = lowercase(header.substr(0, header.find_first_of("([")));
  std::erase_if(name, [](char c) { return std::string_view(" _-.#:*").contains(c); });
  return name;
}

std::string csv_cell(std::string_view text) {
  const bool formula = text.find_first_of("=+-@\t\r") == 0;
  std::string cell = formula ? "'" : "";
  for (const char c : text) {
    cell += c;
    if (c == '"') cell += c;
  }
  return text.find_first_of(",;\"\r\n\t") == std::string_view::npos ? cell : '"' + cell + '"';
}

}  // namespace ipse
