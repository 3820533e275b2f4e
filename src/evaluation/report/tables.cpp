#include <algorithm>
#include <array>
#include <format>
#include <ranges>
#include <span>

#include "evaluation/report/wording.hpp"
#include "ipse/figures.hpp"

namespace ipse {
namespace {

using Cell = ReportTable::Cell;
using Systems = std::span<const Figures* const>;

constexpr std::size_t systems_a_table = 4;

/// Every measure that any of them has, each after the one that it follows there.
std::vector<const Measure*> all_measures(Systems systems) {
  std::vector<const Measure*> all;
  for (const Figures* figures : systems) {
    auto next = all.begin();
    for (const Measure& measure : figures->measures) {
      const auto found = std::ranges::find(all, measure.name, &Measure::name);
      if (found == all.end()) {
        // A new topic must not cut another in two.
        while (next != all.begin() && next != all.end() && (*next)->topic == next[-1]->topic &&
               (*next)->topic != measure.topic) {
          ++next;
        }
      }
      next = (found != all.end() ? found : all.insert(next, &measure)) + 1;
    }
  }
  return all;
}

ReportTable side_by_side(Systems systems) {
  ReportTable table;
  const auto add_row = [&](const std::string& label, auto cell) {
    std::vector<Cell> row{{label}};
    row.append_range(systems | std::views::transform([&](auto* one) { return cell(*one); }));
    table.rows.push_back(std::move(row));
  };
  const auto add_count = [&](const char* label, std::size_t Figures::* count) {
    if (std::ranges::all_of(systems, [&](auto* one) { return one->*count == 0; })) return;
    add_row(label, [&](const Figures& one) { return Cell{shown_count(one.*count)}; });
  };
  add_row("", [](const Figures& one) { return Cell{one.system}; });
  add_count("people probed", &Figures::people);
  add_count("genuine trials", &Figures::genuine_trials);
  add_count("impostor trials", &Figures::impostor_trials);
  add_count("forgeries and attacks", &Figures::attack_trials);
  const bool has_thresholds =
      std::ranges::any_of(systems, [](auto* one) { return one->threshold.has_value(); });
  std::string topic;
  for (const Measure* measure : all_measures(systems)) {
    if (measure->topic != topic) table.rows.push_back({{topic = measure->topic}});
    if (measure->name == "fmr" && has_thresholds) {
      add_row("threshold", [](const Figures& one) {
        return Cell{one.threshold ? std::format("{:.6g}", *one.threshold) : ""};
      });
    }
    add_row(measure->label, [&](const Figures& one) { return cell_of(one.find(measure->name)); });
  }
  return table;
}

ReportTable by_group(Systems groups) {
  using Column = std::pair<const char*, const char*>;
  std::vector<Column> columns{{"closed_set_accuracy", "accuracy"},
                              {"eer", "EER"},
                              {"fmr", "FMR"},
                              {"fnmr", "FNMR"},
                              {"attacks_accepted", "attacks accepted"}};
  std::erase_if(columns, [&](const Column& column) {
    return std::ranges::all_of(groups,
                               [&](auto* one) { return one->find(column.first) == nullptr; });
  });
  ReportTable table{{{{groups[0]->system + ", by group"}, {"genuine"}, {"impostor"}}}};
  for (const auto& [name, label] : columns) {
    table.rows[0].push_back({label});
  }
  for (const Figures* group : groups) {
    table.rows.push_back({{group->group},
                          {shown_count(group->genuine_trials)},
                          {shown_count(group->impostor_trials)}});
    for (const auto& [name, label] : columns) {
      table.rows.back().push_back(cell_of(group->find(name)));
    }
  }
  return table;
}

ReportTable friedman_table(const FriedmanTest& test) {
  ReportTable table{{{{"Friedman test"}, {"mean rank"}}}};
  for (const auto& [system, rank] : std::views::zip(test.systems, test.mean_ranks)) {
    table.rows.push_back({{system}, {std::format("{:.2f}", rank)}});
  }
  table.remark = std::format("over {} people, chi-squared is {:.2f} and p is {:.2g}: {}",
                             shown_count(test.people), test.statistic, test.p_value,
                             test.p_value < 0.05 ? "the systems differ" : "no difference is shown");
  return table;
}

ReportTable spoof_table(std::span<const SpoofFigures> all) {
  ReportTable table{
      {{{"spoof checks"}, {"samples"}, {"assessed"}, {"BPCER"}, {"APCER"}, {"EER"}, {"accepted"}}}};
  for (const SpoofFigures& one : all) {
    table.rows.push_back({{std::format("{}, {}", one.modality, one.label)},
                          {shown_count(one.samples)},
                          {shown_count(one.assessed)}});
    for (const std::optional<double>& rate : {one.bpcer, one.apcer, one.eer, one.accepted}) {
      table.rows.back().push_back({rate ? shown(*rate) : ""});
    }
  }
  return table;
}

}  // namespace

std::vector<ReportTable> tables_of(const Report& report) {
  std::vector<const Figures*> systems;
  std::vector<const Figures*> groups;
  for (const Figures& figures : report.figures) {
    (figures.group.empty() ? systems : groups).push_back(&figures);
  }
  std::vector<ReportTable> tables;
  for (const auto some : systems | std::views::chunk(systems_a_table)) {
    tables.push_back(side_by_side(some));
  }
  for (const FriedmanTest& test : report.comparisons) {
    tables.push_back(friedman_table(test));
  }
  const auto one_system = [](const Figures* a, const Figures* b) { return a->system == b->system; };
  for (const auto some : groups | std::views::chunk_by(one_system)) {
    tables.push_back(by_group(some));
  }
  if (!report.spoof.empty()) tables.push_back(spoof_table(report.spoof));
  return tables;
}

}  // namespace ipse
