#include <format>

#include "evaluation/report/wording.hpp"
#include "ipse/figures.hpp"

namespace ipse {
namespace {

/// Empty if the limit is kept.
std::string how_missed(const Measure* measure, const Limit& limit) {
  if (measure == nullptr || !measure->value) return "was not measured";
  const bool at_most = limit.kind == Limit::Kind::at_most;
  const std::string bound = shown(limit.value, measure->unit);
  const bool kept = at_most ? *measure->value <= limit.value : *measure->value >= limit.value;
  if (!kept) {
    return std::format("is {}, {} {}", shown(*measure->value, measure->unit),
                       at_most ? "over" : "under", bound);
  }
  const double errors =
      (at_most ? limit.value : 1 - limit.value) * static_cast<double>(measure->trials);
  if (measure->unit == Measure::Unit::share && errors > 0 && errors < 1 - 1e-9) {
    return std::format("rests on {} trials, too few to show {}", shown_count(measure->trials),
                       bound);
  }
  return {};
}

}  // namespace

std::vector<std::string> missed_limits(const Report& report, const std::vector<Limit>& limits) {
  std::vector<std::string> missed;
  for (const Limit& limit : limits) {
    if (report.figures.empty()) missed.push_back(limit.measure + " was not measured");
    for (const Figures& figures : report.figures) {
      if (!figures.group.empty()) continue;
      const std::string how = how_missed(figures.find(limit.measure), limit);
      if (how.empty()) continue;
      missed.push_back(std::format("{}: {} {}", figures.system, limit.measure, how));
    }
  }
  return missed;
}

}  // namespace ipse
