#include "media/motion_events.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace ipse {
namespace {

using Kind = Activity::Kind;

constexpr double longest_usual_step = 0.5;  // Seconds.
constexpr double off_screen = 65'535;       // What remote desktops report for no place.

Events read_acceleration(std::string_view text) {
  const Table::Names xs = {"ax",  "accx",  "accelx", "accelerationx", "accelerometerx",
                           "gfx", "xaxis", "xacc",   "xaccel",        "x"};
  const Table::Names ys = {"ay",  "accy",  "accely", "accelerationy", "accelerometery",
                           "gfy", "yaxis", "yacc",   "yaccel",        "y"};
  const Table::Names zs = {"az",  "accz",  "accelz", "accelerationz", "accelerometerz",
                           "gfz", "zaxis", "zacc",   "zaccel",        "z"};
  const auto head = head_of_table(text, {time_names, xs, ys, zs});
  if (!head) {
    fail(ErrorCode::bad_file,
         "not a recording of gait: expected a table with columns named time, ax, ay and az");
  }
  const std::size_t time = head->column(time_names).value_or(0);
  const std::size_t x = head->column(xs).value_or(0);
  const std::size_t y = head->column(ys).value_or(0);
  const std::size_t z = head->column(zs).value_or(0);
  Events events;
  stream_events(text, {time_names, xs, ys, zs}, {time, {{time}, {x, y, z}}}, [&](const Row& row) {
    events.push_back({.time = read_time(row, time),
                      .x = row.number(x, "x"),
                      .y = row.number(y, "y"),
                      .z = row.number(z, "z")});
  });
  convert_to_seconds(events, longest_usual_step);
  return events;
}

/// Loggers say what happened in words, or whether a button is held, or both.
class PointerStates {
 public:
  explicit PointerStates(const Table& head)
      : state_(head.column({"state", "event", "eventtype", "type", "action", "kind"})),
        held_(head.column({"pressed", "buttons", "down", "isdown"})),
        button_(head.column({"button"})) {}

  Kind next(const Row& row) {
    const std::string state = Table::normalise(row.cell(state_));
    const std::string words = Table::normalise(row.cell(button_)) + state;
    if (mentions(words, {"scroll", "wheel"})) return Kind::scroll;
    if (mentions(state, {"press", "down"})) return hold(true);
    if (mentions(state, {"release", "up"})) return hold(false);
    const bool moves = mentions(state, {"mov", "drag", "click", "over", "out", "enter", "leave"});
    const auto column = moves || state.empty() ? held_ : state_;
    const std::string level = Table::normalise(row.cell(column));
    if (level.empty()) return Kind::move;
    const bool held = column == state_ ? says_held(row, level) : names_a_button(row, level);
    return held == is_held_ ? Kind::move : hold(held);
  }

 private:
  static bool mentions(std::string_view text, Table::Names words) {
    return std::ranges::any_of(words, [&](std::string_view word) { return text.contains(word); });
  }

  [[nodiscard]] bool says_held(const Row& row, std::string_view state) const {
    if (state == "true" || state == "1") return true;
    if (state == "false" || state == "0") return false;
    fail(ErrorCode::bad_file,
         "line {}: the state is \"{:.40}\", not move, drag, pressed, released or scroll", row.line,
         row.cell(state_));
  }

  /// An unknown word is not taken for a button, as a spreadsheet writes FALSE in its own language.
  [[nodiscard]] bool names_a_button(const Row& row, std::string_view level) const {
    if (const auto number = parse_number(level)) return *number != 0;
    if (level == "false" || level == "up" || level.starts_with("no")) return false;
    if (mentions(level, {"true", "yes", "down", "left", "right", "middle", "button"})) return true;
    fail(ErrorCode::bad_file,
         "line {}: the button held is \"{:.40}\", not true, false, a number, left or right",
         row.line, row.cell(held_));
  }

  Kind hold(bool held) {
    is_held_ = held;
    return held ? Kind::down : Kind::up;
  }

  std::optional<std::size_t> state_;
  std::optional<std::size_t> held_;
  std::optional<std::size_t> button_;
  bool is_held_ = false;
};

Events read_pointer_events(std::string_view text) {
  const Table::Names xs = {"x", "posx", "xpos", "mousex", "screenx", "clientx", "pagex", "xpx"};
  const Table::Names ys = {"y", "posy", "ypos", "mousey", "screeny", "clienty", "pagey", "ypx"};
  const auto head = head_of_table(text, {time_names, xs, ys});
  if (!head) {
    fail(ErrorCode::bad_file,
         "not a recording of a mouse: expected a table with columns named time, x and y");
  }
  const std::size_t time = head->column(time_names).value_or(0);
  const std::size_t x = head->column(xs).value_or(0);
  const std::size_t y = head->column(ys).value_or(0);
  PointerStates states(*head);
  Events events;
  stream_events(text, {time_names, xs, ys}, {time, {{time}, {x, y}}}, [&](const Row& row) {
    const Kind kind = states.next(row);
    if (kind == Kind::scroll) return;
    const bool placed = kind == Kind::move || !row.cell(x).empty() || !row.cell(y).empty();
    events.push_back({.time = read_time(row, time),
                      .kind = kind,
                      .x = placed ? row.number(x, "x") : off_screen,
                      .y = placed ? row.number(y, "y") : off_screen});
  });
  convert_to_seconds(events, longest_usual_step);
  return events;
}

}  // namespace

Events decode_acceleration(const Sample& sample) {
  return decode_events(sample, read_acceleration);
}

Events decode_pointer_events(const Sample& sample) {
  Events placed;
  for (Activity& event : decode_events(sample, read_pointer_events)) {
    if (event.kind == Kind::scroll) continue;
    if (event.kind == Kind::reading) event.kind = Kind::move;
    if (event.x == off_screen || event.y == off_screen) {
      if (event.kind == Kind::move || placed.empty()) continue;
      event.x = placed.back().x;
      event.y = placed.back().y;
    }
    placed.push_back(std::move(event));
  }
  return placed;
}

}  // namespace ipse
