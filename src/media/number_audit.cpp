#include "media/number_audit.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace ipse {
namespace {

bool all_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

/// A number that begins as 1,029 or 12 345 does.
struct FirstThousands {
  std::string_view separator;
  std::string_view rest;  ///< After the three digits.
};

std::optional<FirstThousands> first_thousands(std::string_view number) {
  const std::size_t digits = number.find_first_not_of("0123456789");
  if (digits == 0 || digits > 3 || number.starts_with('0')) return std::nullopt;
  number.remove_prefix(digits);
  for (const std::string_view mark : {",", ".", " ", "'", "\xA0", "\u00A0", "\u202F", "\u2019"}) {
    if (!number.starts_with(mark)) continue;
    number.remove_prefix(mark.size());
    if (number.size() < 3 || !all_digits(number.substr(0, 3))) break;
    return FirstThousands{mark, number.substr(3)};
  }
  return std::nullopt;
}

/// Seconds since 1970, from 2001 to 2033.
bool is_unix_second(std::string_view time) {
  return time.size() == 10 && time.starts_with('1') && all_digits(time);
}

}  // namespace

void NumberAudit::Sightings::add(const Row& row, std::string_view cell) {
  if (count++ > 0) return;
  line = row.line;
  text = cell;
}

NumberAudit::NumberAudit(Column clock, std::initializer_list<Alike> units) : clock_(clock) {
  for (const Alike& columns : units) {
    units_.push_back({columns});
  }
}

void NumberAudit::note(const Row& row) {
  ++rows_;
  for (Unit& unit : units_) {
    for (const Column column : unit.columns) {
      note_number(row, row.cell(column), unit);
    }
  }
  note_time(row, row.cell(clock_));
}

void NumberAudit::note_number(const Row& row, std::string_view cell, Unit& unit) {
  const std::string_view number = cell.substr(cell.find_first_of("+-") == 0 ? 1 : 0);
  const auto thousands = first_thousands(number);
  const bool may_be_decimal = thousands && thousands->separator.find_first_of(".,") == 0;
  if (thousands && (!may_be_decimal || thousands->rest.find_first_of(".,") == 0)) {
    fail(ErrorCode::bad_file,
         "line {}: \"{:.40}\" has a thousands separator; save the numbers without", row.line, cell);
  }
  unit.has_whole_numbers = unit.has_whole_numbers || (all_digits(number) && number != "0");
  for (Mark* mark : {&unit.point, &unit.comma}) {
    if (!number.contains(mark->character)) continue;
    if (thousands && thousands->rest.empty()) {
      mark->before_three_digits.add(row, cell);
    } else {
      mark->surely_decimal = true;
    }
  }
}

void NumberAudit::note_time(const Row& row, std::string_view cell) {
  if (cell == last_time_) {
    const bool clock = cell.contains(':') && cell.find_first_of(".,") == std::string_view::npos;
    if (cell.contains("E+") || cell.contains("e+")) repeated_exponents_.add(row, cell);
    if (clock || is_unix_second(cell)) repeated_seconds_.add(row, cell);
    ticks_by_seconds_ = ticks_by_seconds_ || clock;
    return;
  }
  // A coarse timer of milliseconds may have ten digits too, but it does not step by one.
  if (is_unix_second(cell) && parse_number(last_time_) == parse_number(cell).value_or(0) - 1) {
    ticks_by_seconds_ = true;
  }
  last_time_ = cell;
}

void NumberAudit::finish() const {
  // True decimals either all show three places, or else some show another number of them. If all
  // the marks group thousands, the numbers are only in another unit, which does no harm.
  const auto check = [](const Unit& unit, const Mark& mark, const Mark& other) {
    const Sightings& doubtful = mark.before_three_digits;
    if (doubtful.count == 0 || mark.surely_decimal) return;
    if (!unit.has_whole_numbers && !other.surely_decimal && other.before_three_digits.count == 0) {
      return;
    }
    fail(ErrorCode::bad_file,
         "line {}: \"{}\" may have a thousands separator; save the numbers without", doubtful.line,
         doubtful.text);
  };
  for (const Unit& unit : units_) {
    check(unit, unit.comma, unit.point);
    check(unit, unit.point, unit.comma);
  }
  if (2 * repeated_exponents_.count <= rows_) return;
  fail(ErrorCode::bad_file,
       "line {}: the time is \"{:.40}\" again, as it has lost digits; use the original file, or "
       "format the column as a number before saving",
       repeated_exponents_.line, repeated_exponents_.text);
}

void NumberAudit::require_fractions_of_seconds() const {
  if (!ticks_by_seconds_ || 2 * repeated_seconds_.count <= rows_) return;
  fail(ErrorCode::bad_file,
       "line {}: the time is \"{:.40}\" again, as it has no fraction of a second; use the original "
       "file, or show more decimals before saving",
       repeated_seconds_.line, repeated_seconds_.text);
}

}  // namespace ipse
