#include "media/pen_trace.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <ranges>

#include "core/fail.hpp"
#include "core/files.hpp"
#include "core/table.hpp"
#include "core/text.hpp"
#include "media/fpg.hpp"
#include "media/number_audit.hpp"

namespace ipse {
namespace {

constexpr std::size_t largest_pen_file = 8 * megabyte;

struct Columns {
  std::size_t x = 0;
  std::size_t y = 0;
  std::optional<std::size_t> time{};
  std::optional<std::size_t> pressure{};
  std::optional<std::size_t> pen_down{};
  std::optional<std::size_t> stroke{};
};

bool is_down(const Row& row, std::size_t column) {
  const std::string word = lowercase(row.cell(column));
  if (word == "true" || word == "down") return true;
  return word != "false" && word != "up" && row.number(column, "the pen state") != 0;
}

PenTrace read_points(std::span<const Row> rows, const Columns& columns) {
  const auto optional_number = [](const Row& row, auto column, std::string_view name) {
    return row.cell(column).empty() ? std::nullopt : std::optional(row.number(*column, name));
  };
  NumberAudit audit(columns.time, {{columns.time}, {columns.pressure}, {columns.x, columns.y}});
  PenTrace trace;
  bool previous_up = false;
  for (const auto& [i, row] : std::views::enumerate(rows)) {
    audit.note(row);
    const bool up = columns.pen_down && !is_down(row, *columns.pen_down);
    // SVC2004 marks a stroke's first point as up, so the last of a run of such points is ink.
    if (up && previous_up) trace.pop_back();
    const bool new_stroke = i > 0 && row.cell(columns.stroke) != rows[i - 1].cell(columns.stroke);
    trace.push_back({.x = row.number(columns.x, "x"),
                     .y = row.number(columns.y, "y"),
                     .time = optional_number(row, columns.time, "the time"),
                     .pressure = optional_number(row, columns.pressure, "the pressure"),
                     .starts_stroke = up || new_stroke});
    previous_up = up;
  }
  audit.finish();
  return trace;
}

std::optional<PenTrace> read_csv(std::string_view text) {
  const Table::Names x = {"x", "posx", "xpos", "xcoord", "xcoordinate", "xmm", "xpx"};
  const Table::Names y = {"y", "posy", "ypos", "ycoord", "ycoordinate", "ymm", "ypx"};
  const auto table = Table::parse(text, {x, y});
  if (!table) return std::nullopt;
  const Columns columns{
      .x = table->column(x).value_or(0),
      .y = table->column(y).value_or(0),
      .time = table->column({"time", "t", "timestamp", "timems", "tms", "timestampms", "times",
                             "ts", "timeus", "ms", "milliseconds", "seconds"}),
      .pressure = table->column({"pressure", "p", "force", "penpressure"}),
      .pen_down = table->column({"button", "pendown", "down", "pen", "penstate", "buttonstatus"}),
      .stroke = table->column({"stroke", "strokeid", "strokeindex"})};
  return read_points(table->rows(), columns);
}

/// The number of points, then `x y time button`, with `azimuth altitude pressure` in Task 2.
std::optional<PenTrace> read_svc2004(std::string_view text) {
  const std::vector<Row> rows = split_rows(text, ' ');
  if (rows.empty() || rows[0].cells.size() != 1) return std::nullopt;
  const auto promised = parse_number(rows[0].cells[0]);
  if (!promised) return std::nullopt;

  const auto points = std::span(rows).subspan(1);
  if (*promised != static_cast<double>(points.size())) {
    fail(ErrorCode::bad_file, "truncated or damaged: it announces {} points and holds {}",
         *promised, points.size());
  }
  const std::size_t width = !points.empty() && points[0].cells.size() > 4 ? 7 : 4;
  for (const Row& row : points) {
    if (row.cells.size() == width) continue;
    fail(ErrorCode::bad_file, "line {}: {} values, where SVC2004 text has {}", row.line,
         row.cells.size(), width);
  }
  return read_points(points, {.x = 0, .y = 1, .time = 2, .pressure = 6, .pen_down = 3});
}

/// A list of strokes: objects with `points` from signature_pad 3, bare lists before that.
PenTrace read_signature_pad(std::string_view text) {
  using nlohmann::json;
  const auto optional_number = [](const json& point, const char* key) {
    const bool given = point.contains(key) && !point[key].is_null();
    return given ? std::optional(point[key].get<double>()) : std::nullopt;
  };
  PenTrace trace;
  try {
    for (const json& stroke : json::parse(text)) {
      bool first = true;
      for (const json& point : stroke.is_array() ? stroke : stroke.at("points")) {
        trace.push_back({.x = point.at("x").get<double>(),
                         .y = point.at("y").get<double>(),
                         .time = optional_number(point, "time"),
                         .pressure = optional_number(point, "pressure"),
                         .starts_stroke = std::exchange(first, false)});
      }
    }
  } catch (const json::exception& error) {
    const std::string_view cause = error.what();
    fail(ErrorCode::bad_file, "not the JSON of signature_pad's toData():{:.200}",
         cause.substr(cause.find(']') + 1));
  }
  return trace;
}

PenTrace read_pen_file(ByteView file) {
  if (is_fpg(file)) return read_fpg(file);
  const std::string_view text = plain_text(as_text(file));
  if (trim(text).find_first_of("[{") == 0) return read_signature_pad(text);
  if (auto trace = read_csv(text)) return std::move(*trace);
  if (auto trace = read_svc2004(text)) return std::move(*trace);
  fail(ErrorCode::bad_file,
       "not a pen signature: expected SVC2004 text, CSV with columns named x and y, "
       "signature_pad's JSON or MCYT's FPG");
}

void require_all_or_none(const PenTrace& trace, std::optional<double> PenPoint::* channel,
                         std::string_view name) {
  const auto given = [&](const PenPoint& point) { return (point.*channel).has_value(); };
  const auto gap = std::ranges::find_if_not(trace, given);
  if (gap != trace.end() && std::ranges::any_of(trace, given)) {
    fail(ErrorCode::bad_file, "point {} has no {}, but others do", gap - trace.begin() + 1, name);
  }
}

/// Tablets report a hovering pen at no pressure. Mice and fingers report none throughout.
PenTrace without_hovering(const PenTrace& trace) {
  const auto hovers = [](const PenPoint& point) { return point.pressure.value_or(1) <= 0; };
  if (std::ranges::all_of(trace, hovers)) return trace;
  PenTrace ink;
  bool lifted = false;
  for (PenPoint point : trace) {
    point.starts_stroke = point.starts_stroke || lifted;
    lifted = hovers(point);
    if (!lifted) ink.push_back(point);
  }
  return ink;
}

}  // namespace

PenTrace decode_pen_trace(const Sample& sample) {
  const auto* given = std::get_if<PenTrace>(&sample.content().value);
  const PenTrace trace =
      given != nullptr ? *given : read_pen_file(file_bytes(sample, largest_pen_file));
  if (trace.size() > most_pen_points) {
    fail(ErrorCode::bad_file, "{} points is over the limit of {}", trace.size(), most_pen_points);
  }
  require_all_or_none(trace, &PenPoint::time, "time");
  require_all_or_none(trace, &PenPoint::pressure, "pressure");
  return without_hovering(trace);
}

}  // namespace ipse
