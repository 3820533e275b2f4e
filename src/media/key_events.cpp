#include "media/key_events.hpp"

#include <algorithm>
#include <ranges>

#include "core/fail.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"

namespace ipse {
namespace {

constexpr std::size_t longest_line = 16'384;
constexpr std::size_t most_heading_rows = 21;
constexpr double longest_usual_seconds = 5;  // Any longer, and the unit must be a smaller one.

constexpr Table::Names key_names = {"key", "keyname", "keycode", "code", "char", "character"};
constexpr Table::Names press_names = {"timepress", "presstime", "press",   "pressms", "pressed",
                                      "downtime",  "timedown",  "keydown", "down",    "downms"};
constexpr Table::Names release_names = {"timerelease", "releasetime", "release", "releasems",
                                        "released",    "uptime",      "timeup",  "keyup",
                                        "up",          "upms"};
constexpr Table::Names action_names = {"event",          "type",  "eventtype", "action",
                                       "direction",      "state", "kind",      "keyevent",
                                       "pressorrelease", "down",  "isdown",    "pressed"};
constexpr Table::Names person_names = {"subject", "user", "userid", "participant", "typist"};
constexpr Table::Names summary_names = {"total", "totals", "sum", "mean", "average"};

/// Before a table is built, which takes many times the memory of its text.
void check_lines(std::string_view text) {
  std::size_t lines = 0;
  std::size_t length = 0;
  for (const char c : text) {
    length = c == '\n' || c == '\r' ? 0 : length + 1;
    if (length == 1 && ++lines > most_events + most_heading_rows) {
      fail(ErrorCode::bad_file, "over the limit of {} events", most_events);
    }
    if (length > longest_line) {
      fail(ErrorCode::bad_file, "a line is over the limit of {} characters", longest_line);
    }
  }
}

/// The cell is never quoted: in a row that has slipped, it may be a key.
double time_in(const Row& row, std::size_t column) try {
  return read_time(row, column);
} catch (const Error&) {
  const bool clock = row.cell(column).contains(':');
  fail(ErrorCode::bad_file, "line {}: the time in column {} is {}", row.line, column + 1,
       clock ? "not [YYYY-MM-DD ]hh:mm:ss.fff" : "missing, or not a number");
}

/// A bare space is trimmed away with the blanks around it.
std::string key_in(const Row& row, std::size_t column) {
  const std::string_view name = row.cell(column);
  if (name.size() > 2 && name.find_first_of("\r\n") != std::string_view::npos) {
    fail(ErrorCode::bad_file, "line {}: a quotation mark is not closed on its line", row.line);
  }
  return std::string(name.empty() ? " " : name);
}

/// Absent for a repeat, or the character that a press makes. Loggers disagree on what 0 and 1 mean,
/// so they count only if the column's name says.
std::optional<Activity::Kind> action_in(const Row& row, std::size_t column, bool says_down) {
  std::string word = Table::normalise(row.cell(column));
  const auto is = [&](Table::Names words) { return std::ranges::contains(words, word); };
  if (is({"keypress", "repeat", "keyrepeat"})) return std::nullopt;
  if (word.starts_with("key")) word.erase(0, 3);
  if (is({"down", "press", "pressed", "d", "p"}) || (says_down && is({"1", "true"}))) {
    return Activity::Kind::down;
  }
  if (is({"up", "release", "released", "u", "r"}) || (says_down && is({"0", "false"}))) {
    return Activity::Kind::up;
  }
  fail(ErrorCode::bad_file, "line {}: column {} must say down or up", row.line, column + 1);
}

/// `typist` is the first that any row has named.
void require_one_person(std::string& typist, const Row& row, std::optional<std::size_t> person) {
  if (typist.empty()) typist = row.cell(person);
  if (row.cell(person).empty() || row.cell(person) == typist) return;
  fail(ErrorCode::bad_file, "line {}: another person's typing begins; give each their own file",
       row.line);
}

void require_sound_times(const Table& table, std::size_t time, NumberAudit::Column release = {}) {
  NumberAudit audit(time, {{time, release}});
  for (const Row& row : table.rows()) {
    audit.note(row);
    std::ignore = time_in(row, time);
  }
  audit.finish();
  audit.require_fractions_of_seconds();
}

/// Sorting would shuffle two sessions together.
void require_one_clock(const Table& table, std::size_t time) {
  const auto session = table.column({"session", "sessionid", "sessionindex"});
  const auto person = table.column(person_names);
  std::string typist;
  const Row* last = nullptr;
  for (const Row& row : table.rows()) {
    require_one_person(typist, row, person);
    const Row* before = std::exchange(last, &row);
    if (before == nullptr || row.cell(session) == before->cell(session)) continue;
    if (time_in(row, time) >= time_in(*before, time)) continue;
    fail(ErrorCode::bad_file, "line {}: a session starts the clock again; give each its own file",
         row.line);
  }
}

std::optional<Events> read_strokes(std::string_view text) {
  const auto table = Table::parse(text, {key_names, press_names, release_names});
  if (!table) return std::nullopt;
  const std::size_t key = table->column(key_names).value_or(0);
  const std::size_t press = table->column(press_names).value_or(0);
  const std::size_t release = table->column(release_names).value_or(0);
  require_sound_times(*table, press, release);
  require_one_clock(*table, press);
  Events events;
  for (const Row& row : table->rows()) {
    const double pressed = time_in(row, press);
    events.push_back({pressed, Activity::Kind::down, key_in(row, key)});
    if (row.cell(release).empty()) continue;
    events.push_back({time_in(row, release), Activity::Kind::up, key_in(row, key)});
    if (events.back().time < pressed) {
      fail(ErrorCode::bad_file, "line {}: the key is released before it is pressed", row.line);
    }
  }
  return events;
}

std::optional<Events> read_actions(std::string_view text) {
  const auto table = Table::parse(text, {key_names, time_names, action_names});
  if (!table) return std::nullopt;
  const std::size_t key = table->column(key_names).value_or(0);
  const std::size_t time = table->column(time_names).value_or(0);
  const std::size_t action = table->column(action_names).value_or(0);
  const bool says_down = table->column({"down", "isdown", "pressed"}) == action;
  require_sound_times(*table, time);
  require_one_clock(*table, time);
  Events events;
  for (const Row& row : table->rows()) {
    if (const auto kind = action_in(row, action, says_down)) {
      events.push_back({time_in(row, time), *kind, key_in(row, key)});
    }
  }
  return events;
}

Events read_free_text(std::string_view text) {
  std::optional<Events> events = read_strokes(text).or_else([&] { return read_actions(text); });
  if (!events) {
    fail(ErrorCode::bad_file,
         "not a table of keystrokes: expected columns named key, press and release; or time, key "
         "and event; or H.key with UD.key.key or DD.key.key");
  }
  if (events->size() > most_events) {
    fail(ErrorCode::bad_file, "over the limit of {} events", most_events);
  }
  std::ranges::stable_sort(*events, {}, &Activity::time);
  convert_to_seconds(*events, longest_usual_seconds);
  return std::move(*events);
}

struct Column {
  std::size_t index = 0;
  std::string keys;  ///< What follows the "H." or "UD.".
};

/// The header of a table of entries.
struct Layout {
  Row header;
  char separator = ',';
  std::vector<Column> holds{};
  std::vector<Column> gaps{};
  bool press_to_press = false;  ///< It has only DD, from which the hold is to be taken.
};

std::vector<Column> columns_of(const Row& header, Table::Names prefixes) {
  std::vector<Column> columns;
  for (const auto& [i, cell] : std::views::enumerate(header.cells)) {
    const std::size_t end = cell.find_first_of("._- ");
    if (end != std::string::npos &&
        std::ranges::contains(prefixes, lowercase(cell.substr(0, end)))) {
      columns.emplace_back(i, Table::normalise(cell.substr(end)));
    }
  }
  return columns;
}

std::optional<Layout> find_layout(std::string_view text) {
  for (const char separator : {',', ';', '\t', '|', ' '}) {
    for (const Row& row : split_rows(text, separator, most_heading_rows)) {
      Layout layout{row, separator, columns_of(row, {"h", "hold"}), columns_of(row, {"ud"})};
      layout.press_to_press = layout.gaps.empty();
      if (layout.press_to_press) layout.gaps = columns_of(row, {"dd"});
      if (layout.holds.size() > 1 && !layout.gaps.empty()) return layout;
    }
  }
  return std::nullopt;
}

/// Moves to `at` the gap that leaves that key, and after it the key that the gap reaches.
bool link(Layout& layout, std::size_t at) {
  for (Column& gap : layout.gaps | std::views::drop(at)) {
    if (!gap.keys.starts_with(layout.holds[at].keys)) continue;
    const auto next =
        std::ranges::find(layout.holds | std::views::drop(at + 1),
                          gap.keys.substr(layout.holds[at].keys.size()), &Column::keys);
    if (next == layout.holds.end()) continue;
    std::swap(layout.gaps[at], gap);
    std::swap(layout.holds[at + 1], *next);
    return true;
  }
  return false;
}

/// By their names where those form a chain, or else as the columns stand.
Layout in_typing_order(const Layout& layout) {
  const std::size_t keys = layout.holds.size();
  if (keys > most_keys_an_entry) {
    fail(ErrorCode::bad_file, "{} keys is over the limit of {}", keys, most_keys_an_entry);
  }
  if (layout.gaps.size() != keys - 1) {
    fail(ErrorCode::bad_file, "line {}: {} H columns need {} of UD or DD, and there are {}",
         layout.header.line, keys, keys - 1, layout.gaps.size());
  }
  for (std::size_t first = 0; first < keys; ++first) {
    Layout chained = layout;
    std::swap(chained.holds[0], chained.holds[first]);
    const auto links = [&](std::size_t at) { return link(chained, at); };
    if (std::ranges::all_of(std::views::iota(0UZ, keys - 1), links)) return chained;
  }
  return layout;
}

TypedEntry read_entry(const Row& row, const Layout& layout) {
  if (row.cells.size() > layout.header.cells.size()) {
    fail(ErrorCode::bad_file, "line {}: {} values under {} column names", row.line,
         row.cells.size(), layout.header.cells.size());
  }
  if (std::ranges::contains(summary_names, Table::normalise(row.cells[0]))) {
    fail(ErrorCode::bad_file, "line {}: a row of totals is not an entry", row.line);
  }
  TypedEntry entry;
  for (const Column& column : layout.holds) {
    entry.holds.push_back(time_in(row, column.index));
    if (entry.holds.back() < 0) {
      fail(ErrorCode::bad_file, "line {}: the hold in column {} is negative", row.line,
           column.index + 1);
    }
  }
  for (const auto& [column, hold] : std::views::zip(layout.gaps, entry.holds)) {
    entry.gaps.push_back(time_in(row, column.index) - (layout.press_to_press ? hold : 0));
  }
  return entry;
}

void convert_to_seconds(FixedText& entries) {
  const double usual =
      quantile(entries | std::views::transform(&TypedEntry::holds) | std::views::join, 0.5);
  double ticks = 1;
  for (int finer = 0; finer < 3 && usual > longest_usual_seconds * ticks; ++finer) {
    ticks *= 1000;
  }
  for (TypedEntry& entry : entries) {
    for (Secret<double>* times : {&entry.holds, &entry.gaps}) {
      std::ranges::for_each(*times, [&](double& time) { time /= ticks; });
    }
  }
}

FixedText read_fixed_text(std::string_view text, const Layout& layout) {
  std::optional<std::size_t> person;
  for (const auto& [i, cell] : std::views::enumerate(layout.header.cells)) {
    if (std::ranges::contains(person_names, Table::normalise(cell))) person = i;
  }
  NumberAudit::Alike times;
  for (const std::vector<Column>* columns : {&layout.holds, &layout.gaps}) {
    times.append_range(*columns | std::views::transform(&Column::index));
  }
  NumberAudit audit({}, {times});
  FixedText entries;
  std::string typist;
  for_each_row(text, layout.separator, [&](const Row& row) {
    if (row.line <= layout.header.line || row.cells == layout.header.cells) return;
    audit.note(row);
    entries.push_back(read_entry(row, layout));
    require_one_person(typist, row, person);
    if (2 * layout.holds.size() * entries.size() > most_events) {
      fail(ErrorCode::bad_file, "over the limit of {} events", most_events);
    }
  });
  audit.finish();
  if (!entries.empty()) convert_to_seconds(entries);
  return entries;
}

}  // namespace

std::variant<Events, FixedText> decode_keys(const Sample& sample) {
  if (const auto* given = std::get_if<Events>(&sample.content().value)) return *given;
  const SecretBytes file = file_bytes(sample, largest_event_file);
  const std::string_view text = plain_text(as_text(file));
  check_lines(text);
  if (const auto layout = find_layout(text)) return read_fixed_text(text, in_typing_order(*layout));
  return read_free_text(text);
}

std::string to_csv(const FixedText& entries) {
  std::string text = "H.1";
  for (std::size_t key = 1; key < entries.at(0).holds.size(); ++key) {
    text += std::format(",UD.{0}.{1},H.{1}", key, key + 1);
  }
  for (const auto& [holds, gaps] : entries) {
    text += std::format("\n{:.4f}", holds[0]);
    for (const auto& [gap, hold] : std::views::zip(gaps, holds | std::views::drop(1))) {
      text += std::format(",{:.4f},{:.4f}", gap, hold);
    }
  }
  return text + '\n';
}

}  // namespace ipse
