#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/table.hpp"

namespace ipse {

/// Finds the harm that a spreadsheet does to numbers and that no one cell shows: 1,029 is a fair
/// decimal, and 1.7E+12 a fair time. Every error names a line, and quotes only a number.
class NumberAudit {
 public:
  using Column = std::optional<std::size_t>;
  /// Columns in one unit, such as x and y.
  using Alike = std::vector<Column>;

  /// `clock` is the column of times, which is also among the `units`.
  NumberAudit(Column clock, std::initializer_list<Alike> units);

  /// Throws for a number that surely has thousands separators.
  void note(const Row& row);

  /// After the last row. Throws if points or commas seem to group thousands, or if the times were
  /// rounded to a few digits and an exponent.
  void finish() const;

  /// After the last row. Throws if the times have lost their fractions of a second.
  void require_fractions_of_seconds() const;

 private:
  /// How many cells were of some kind, and the first of them.
  struct Sightings {
    std::size_t count = 0;
    std::size_t line = 0;
    std::string text{};

    void add(const Row& row, std::string_view cell);
  };

  /// What a point, or a comma, has been used for.
  struct Mark {
    char character;
    bool surely_decimal = false;
    Sightings before_three_digits{};
  };

  struct Unit {
    Alike columns;
    bool has_whole_numbers = false;
    Mark point{'.'};
    Mark comma{','};
  };

  static void note_number(const Row& row, std::string_view cell, Unit& unit);
  void note_time(const Row& row, std::string_view cell);

  Column clock_;
  std::vector<Unit> units_;
  std::size_t rows_ = 0;
  std::string last_time_;
  Sightings repeated_exponents_;
  Sightings repeated_seconds_;
  bool ticks_by_seconds_ = false;
};

}  // namespace ipse
