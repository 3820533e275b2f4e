#include "media/event_table.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "core/fail.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"

namespace ipse {
namespace {

void check_count(std::size_t events) {
  if (events > most_events) fail(ErrorCode::bad_file, "over the limit of {} events", most_events);
}

std::optional<double> parse_clock(std::string text) {
  if (text.ends_with('Z')) text.pop_back();
  std::ranges::replace(text, ',', '.');
  std::ranges::replace_if(text, [](char c) { return c == '-' || c == 'T' || c == ':'; }, ' ');
  std::vector<double> parts;
  for (const Row& row : split_rows(text, ' ')) {
    for (const std::string& cell : row.cells) {
      const auto part = parse_number(cell);
      if (!part || *part > 9999) return std::nullopt;
      parts.push_back(*part);
    }
  }
  if (parts.size() != 3 && parts.size() != 6) return std::nullopt;
  const auto clock = std::span(parts).last<3>();
  const double seconds = 3600 * clock[0] + 60 * clock[1] + clock[2];
  if (parts.size() == 3) return seconds;
  const auto whole = [&](std::size_t i) { return static_cast<int>(parts[i]); };
  const auto date = std::chrono::year(whole(0)) / whole(1) / whole(2);
  if (!date.ok()) return std::nullopt;
  return seconds +
         86'400.0 * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
}

}  // namespace

Events decode_events(const Sample& sample, const std::function<Events(std::string_view)>& read) {
  if (const auto* given = std::get_if<Events>(&sample.content().value)) return *given;
  Events events = read(plain_text(as_text(file_bytes(sample, largest_event_file))));
  check_count(events.size());
  return events;
}

void stream_events(std::string_view text, std::initializer_list<Table::Names> required,
                   NumberAudit audit, const std::function<void(const Row&)>& visit) {
  std::size_t rows = 0;
  const std::optional<Table> table = Table::header_of(text, required);
  if (!table) return;
  table->for_each_row(text, [&](const Row& row) {
    check_count(++rows);
    audit.note(row);
    visit(row);
  });
  audit.finish();
  audit.require_fractions_of_seconds();
}

std::optional<Table> head_of_table(std::string_view text,
                                   std::initializer_list<Table::Names> required) {
  constexpr std::size_t head_bytes = 65'536;
  return Table::parse(text.substr(0, text.find_first_of("\r\n", head_bytes)), required);
}

double read_time(const Row& row, std::size_t column) {
  const std::string_view cell = row.cell(column);
  if (!cell.contains(':')) return row.number(column, "the time");
  if (const auto seconds = parse_clock(std::string(cell))) return *seconds;
  fail(ErrorCode::bad_file,
       "line {}: the time is \"{:.40}\", not [YYYY-MM-DD ]hh:mm:ss.fff; a spreadsheet may have "
       "shortened it",
       row.line, cell);
}

void convert_to_seconds(std::span<Activity> events, double longest_usual_step) {
  std::vector<double> steps;
  for (std::size_t i = 1; i < events.size(); ++i) {
    const double step = std::abs(events[i].time - events[i - 1].time);
    if (step > 0) steps.push_back(step);
  }
  if (steps.empty()) return;
  const double usual = quantile(steps, 0.5);
  double ticks = 1;
  for (int finer = 0; finer < 3 && usual > longest_usual_step * ticks; ++finer) {
    ticks *= 1000;
  }
  for (Activity& event : events) {
    event.time /= ticks;
  }
}

bool all_finite(std::span<const Activity> events) {
  // Sums of squares of numbers below this are finite too, even as floats.
  const auto sane = [](double value) { return std::abs(value) < 1e15; };
  return std::ranges::all_of(events, [&](const Activity& event) {
    return sane(event.time) && sane(event.x) && sane(event.y) && sane(event.z);
  });
}

}  // namespace ipse
