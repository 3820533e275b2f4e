#include "evaluation/score_rows.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include "core/fail.hpp"
#include "core/table.hpp"
#include "core/text.hpp"

namespace ipse {
namespace {

using Columns = ScoreReader::Columns;

std::optional<bool> meaning_of_label(std::string_view label) {
  static const std::map<std::string, bool> meanings = {
      {"target", true},    {"genuine", true},   {"1", true},  {"true", true},  {"nontarget", false},
      {"impostor", false}, {"imposter", false}, {"0", false}, {"false", false}};
  const auto found = meanings.find(Table::normalise(label));
  return found == meanings.end() || label.starts_with('-') ? std::nullopt
                                                           : std::optional(found->second);
}

bool is_no_score(std::string_view cell) {
  if (cell.size() > 4) return false;
  const std::string text = lowercase(cell);
  return text.empty() || text == "nan" || text == "-nan" || text == "na" || text == "-inf";
}

std::optional<bool> truth_of(const Row& row, const Columns& columns, const ScoreRow& read) {
  if (!read.attack.empty()) return false;
  if (const std::string_view word = row.cell(columns.label); !word.empty()) {
    if (const auto meaning = meaning_of_label(word)) return meaning;
    fail(ErrorCode::bad_file, "line {}: the label \"{:.40}\" is not target or nontarget", row.line,
         word);
  }
  if (read.reference_subject.empty() || read.probe_subject.empty()) return std::nullopt;
  return read.reference_subject == read.probe_subject;
}

std::optional<double> share_in(const Row& row, Columns::Column column, std::string_view name) {
  if (!column || row.cell(column).empty()) return std::nullopt;
  const double share = row.number(*column, name);
  if (share >= 0 && share <= 1) return share;
  fail(ErrorCode::bad_file, "line {}: {} is not from 0 to 1", row.line, name);
}

ScoreRow score_row_of(const Row& row, const Columns& columns) {
  ScoreRow read{row.line,
                row.cell(columns.reference_subject),
                row.cell(columns.probe_subject),
                row.cell(columns.reference_key),
                row.cell(columns.probe_key),
                row.cell(columns.attack),
                row.cell(columns.modality),
                row.cell(columns.group)};
  if (read.reference_key.empty() || read.probe_key.empty()) {
    fail(ErrorCode::bad_file, "line {}: the reference or the probe is missing", row.line);
  }
  read.genuine = truth_of(row, columns, read);
  read.score = is_no_score(row.cell(columns.score))
                   ? std::numeric_limits<float>::quiet_NaN()
                   : static_cast<float>(row.number(columns.score, "the score"));
  if (std::isinf(read.score)) {
    fail(ErrorCode::bad_file, "line {}: the score is too large", row.line);
  }
  read.is_distance = columns.is_distance;
  read.quality = static_cast<float>(share_in(row, columns.quality, "the quality").value_or(1));
  read.fmr = share_in(row, columns.fmr, "the fmr");
  const std::string decision = lowercase(row.cell(columns.decision));
  if (decision == "accept" || decision == "reject" || decision == "retry") {
    read.accepted = decision == "accept";
  }
  return read;
}

std::optional<Columns> columns_of_list(const Row& first) {
  const std::size_t size = first.cells.size();
  if (size == 3 && is_score(first.cells[2])) return Columns{2, 0, 1, {}, {}, 3};
  if (size == 3 && is_score(first.cells[0])) return Columns{0, 1, 2, {}, {}, 3};
  if (size != 4) return std::nullopt;
  if (is_score(first.cells[2]) && meaning_of_label(first.cells[3])) {
    return Columns{2, 0, 1, {}, {}, 3};
  }
  if (is_score(first.cells[3])) return Columns{3, 0, 2, 0, 1};
  return std::nullopt;
}

}  // namespace

bool is_score(std::string cell) {
  std::ranges::replace(cell, ',', '.');
  return !cell.empty() && (is_no_score(cell) || parse_number(cell));
}

ScoreReader::Form ScoreReader::form_of(std::string_view start) {
  ScoreReader reader;
  if (!reader.find_columns(plain_text(start))) return Form::none;
  return reader.table_ ? Form::table : Form::bare;
}

void ScoreReader::read(std::string_view text, const Visit& visit) {
  text = plain_text(text);
  if (!std::exchange(started_, true)) {
    if (!find_columns(text)) {
      fail(ErrorCode::bad_file,
           "not a score file: no row names the columns reference, probe and score, and the first "
           "is not a trial");
    }
    if (!group_column_.empty() && !columns_.group) {
      fail(ErrorCode::bad_file, "it has no column \"{}\"", group_column_);
    }
  }
  const auto take = [&](const Row& row) {
    if (!table_ && (row.cells.size() < 3 || row.cells.size() > 4)) {
      fail(ErrorCode::bad_file, "line {}: {} values, not 3 or 4", row.line, row.cells.size());
    }
    visit(score_row_of(row, columns_));
  };
  line_ = table_ ? table_->for_each_row(text, take, line_)
                 : for_each_row(text, separator_, take, line_);
}

bool ScoreReader::find_columns(std::string_view start) {
  const Table::Names score{"score", "llr", "similarity", "distance"};
  const Table::Names reference{"biorefkey", "bioreftemplateid", "reference", "enrol",
                               "enroll",    "modelid",          "model",     "biorefsubjectid"};
  const Table::Names probe{"probekey", "probetemplateid", "probe", "test", "segmentid"};
  table_ = Table::header_of(start, {score, reference, probe});
  if (table_) {
    const Table& table = *table_;
    columns_ = {table.column(score).value_or(0),
                table.column(reference),
                table.column(probe),
                table.column({"biorefsubjectid", "referencesubject"}),
                table.column({"probesubjectid", "probesubject"}),
                table.column({"label", "target", "targettype", "genuine"}),
                table.column({"probeattacktype"}),
                table.column({"modality"}),
                table.column({"quality"}),
                table.column({"fmr"}),
                table.column({"decision"})};
    if (!group_column_.empty()) columns_.group = table.column({Table::normalise(group_column_)});
    columns_.is_distance = table.column(score) == table.column({"distance"});
    return true;
  }
  return std::ranges::any_of(std::array{';', '\t', ',', '|', ' '}, [&](char separator) {
    const std::vector<Row> first = split_rows(start, separator, 1);
    const std::optional<Columns> columns = first.empty() ? std::nullopt : columns_of_list(first[0]);
    separator_ = separator;
    columns_ = columns.value_or(Columns{});
    return columns.has_value();
  });
}

}  // namespace ipse
