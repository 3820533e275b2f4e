#include "core/table.hpp"

#include <algorithm>
#include <ranges>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace ipse {
namespace {

constexpr std::size_t most_title_rows = 20;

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

class Splitter {
 public:
  Splitter(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }

  Row row() {
    Row row{.line = line_, .cells = {}};
    while (true) {
      skip_blanks();
      row.cells.push_back(cell());
      if (separator_ == ' ') skip_blanks();
      if (done() || take_line_end()) return row;
      if (separator_ != ' ') rest_.remove_prefix(1);
    }
  }

 private:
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

  std::string cell() {
    std::string value = rest_.starts_with('"') ? quoted() : "";
    const auto length = static_cast<std::size_t>(
        std::ranges::find_if(rest_, [&](char c) { return ends_cell(c); }) - rest_.begin());
    value += without_padding(rest_.substr(0, length));
    rest_.remove_prefix(length);
    return value;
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
  std::size_t line_ = 1;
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

void for_each_row(std::string_view text, char separator, const std::function<void(Row&)>& visit,
                  std::size_t most) {
  for (Splitter splitter(text, separator); !splitter.done() && most > 0;) {
    Row row = splitter.row();
    while (!row.cells.empty() && row.cells.back().empty()) {
      row.cells.pop_back();
    }
    if (row.cells.empty()) continue;
    visit(row);
    --most;
  }
}

std::vector<Row> split_rows(std::string_view text, char separator, std::size_t most) {
  std::vector<Row> rows;
  for_each_row(text, separator, [&](Row& row) { rows.push_back(std::move(row)); }, most);
  return rows;
}

std::optional<Table> Table::parse(std::string_view text, std::initializer_list<Names> required) {
  Table table;
  const auto keep = [&](Row& row) { table.rows_.push_back(std::move(row)); };
  return table.read(text, required, keep) ? std::optional(std::move(table)) : std::nullopt;
}

bool Table::stream(std::string_view text, std::initializer_list<Names> required,
                   const std::function<void(const Table&, const Row&)>& visit) {
  Table table;
  return table.read(text, required, [&](const Row& row) { visit(table, row); });
}

bool Table::read(std::string_view text, std::initializer_list<Names> required,
                 const std::function<void(Row&)>& visit) {
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    for (const Row& header : split_rows(text, separator, most_title_rows + 1)) {
      headers_.assign_range(header.cells | std::views::transform(normalise));
      if (!std::ranges::all_of(required, [&](Names n) { return column(n).has_value(); })) continue;
      for_each_row(text, separator, [&](Row& row) {
        if (row.line <= header.line || row.cells == header.cells) return;
        if (row.cells.size() > header.cells.size()) {
          fail(ErrorCode::bad_file, "line {}: {} values under {} column names", row.line,
               row.cells.size(), header.cells.size());
        }
        visit(row);
      });
      return true;
    }
  }
  return false;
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
