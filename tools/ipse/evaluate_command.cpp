#include <algorithm>
#include <format>
#include <iostream>
#include <ranges>

#include "commands.hpp"
#include "output.hpp"

namespace ipse::cli {
namespace {

constexpr std::size_t most_warnings = 20;

Json json_of(const Measure& measure) {
  Json json = {{"value", or_null(measure.value)}, {"interval", nullptr}};
  if (measure.interval) json["interval"] = {measure.interval->low, measure.interval->high};
  json.update({{"trials", measure.trials}, {"rough", measure.rough}});
  return json;
}

Json json_of(const Figures& figures) {
  Json json = {{"modality", figures.modality}, {"system", figures.system}};
  if (!figures.group.empty()) json["group"] = figures.group;
  json.update({{"people", figures.people},
               {"genuine_trials", figures.genuine_trials},
               {"impostor_trials", figures.impostor_trials},
               {"attack_trials", figures.attack_trials},
               {"eer", or_null(figures.eer)},
               {"attack_eer", or_null(figures.attack_eer)},
               {"fnmr_at", Json::array()},
               {"genuine_refused", or_null(figures.genuine_refused)},
               {"impostors_accepted", or_null(figures.impostors_accepted)},
               {"attacks_accepted", or_null(figures.attacks_accepted)},
               {"threshold", or_null(figures.threshold)},
               {"measures", Json::object()}});
  for (const auto& [fmr, fnmr] : figures.fnmr_at) {
    json["fnmr_at"].push_back({{"fmr", fmr}, {"fnmr", fnmr}});
  }
  for (const Measure& measure : figures.measures) {
    json["measures"][measure.name] = json_of(measure);
  }
  return json;
}

Json json_of(const SpoofFigures& figures) {
  return {{"modality", figures.modality},    {"label", figures.label},
          {"samples", figures.samples},      {"assessed", figures.assessed},
          {"bpcer", or_null(figures.bpcer)}, {"apcer", or_null(figures.apcer)},
          {"eer", or_null(figures.eer)},     {"accepted", or_null(figures.accepted)}};
}

Json json_of(const FriedmanTest& test) {
  return {{"systems", test.systems},
          {"mean_ranks", test.mean_ranks},
          {"people", test.people},
          {"statistic", test.statistic},
          {"p_value", test.p_value}};
}

template <class Item>
Json json_of(const std::vector<Item>& items) {
  Json json = Json::array();
  for (const Item& item : items) {
    json.push_back(json_of(item));
  }
  return json;
}

/// Values stand under their column's name, each with its mark and interval to the right.
std::string text_of(const ReportTable& table) {
  std::vector<std::size_t> widths(table.rows[0].size());
  for (const auto& row : table.rows | std::views::drop(1)) {
    for (auto [width, cell] : std::views::zip(widths, row)) {
      const std::size_t mark = cell.rough ? 1 : 0;
      width = std::max(width, cell.interval.empty() ? mark : cell.interval.size() + 4);
    }
  }
  std::vector<std::vector<std::string>> rows;
  for (const auto& row : table.rows) {
    const bool heads = rows.empty() || row.size() == 1;
    rows.push_back({heads ? row[0].text : "  " + row[0].text});
    for (const auto& [width, cell] : std::views::zip(widths, row) | std::views::drop(1)) {
      const std::string interval = cell.interval.empty() ? "" : " (" + cell.interval + ")";
      std::string after = (cell.rough ? "*" : " ") + interval;
      after.resize(width, ' ');
      rows.back().push_back(cell.text + after);
    }
  }
  return '\n' + tabulate(rows, true) + (table.remark.empty() ? "" : table.remark + '\n');
}

std::string text_of(const Report& report) {
  std::string text;
  for (const std::string& note : report.notes) {
    text += note + '\n';
  }
  for (const ReportTable& table : tables_of(report)) {
    text += text_of(table);
  }
  if (report.figures.empty()) return text;
  return text + "\n(95% intervals, from resampling people)  * rough: fewer than 30 errors\n";
}

Report report_of(const Request& request) {
  const std::vector<Dataset> sets = request.datasets();
  if (request.protocol.virtual_people > 0) {
    return evaluate_virtual(sets, request.protocol, request.options);
  }
  if (sets.size() > 1) return evaluate_scores(sets, request.protocol, request.options);
  return ipse::evaluate(sets[0], request.protocol, request.options);
}

}  // namespace

void warn_of(const std::vector<std::string>& unusable) {
  for (const std::string& message : unusable | std::views::take(most_warnings)) {
    std::cerr << "unusable: " << message << '\n';
  }
  if (unusable.size() > most_warnings) std::cerr << "... and more; --json lists them all\n";
}

Status evaluate(const Request& request, const Output& output) {
  const Report report = report_of(request);
  warn_of(report.unusable);
  if (report.cached_samples > 0) {
    std::cerr << report.cached_samples << " samples were in the cache\n";
  }
  const std::vector<std::string> missed = missed_limits(report, request.gates);
  output.print({.json = {{"samples", report.samples},
                         {"unusable", report.unusable},
                         {"virtual_people", report.virtual_people},
                         {"fusers", report.fusers},
                         {"figures", json_of(report.figures)},
                         {"spoof", json_of(report.spoof)},
                         {"comparisons", json_of(report.comparisons)},
                         {"notes", report.notes},
                         {"missed_limits", missed}},
                .text = text_of(report)});
  for (const std::string& message : missed) {
    std::cerr << "limit missed: " << message << '\n';
  }
  return missed.empty() ? Status::done : Status::rejected;
}

}  // namespace ipse::cli
