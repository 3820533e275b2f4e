#include "evaluation/report/wording.hpp"

#include <algorithm>
#include <cmath>
#include <format>

namespace ipse {

std::string shown(double value, Measure::Unit unit) {
  if (unit == Measure::Unit::number) {
    return std::abs(value) < 1e4 ? std::format("{:.4f}", value) : std::format("{:.3g}", value);
  }
  const double from_an_end = 100 * std::min(value, 1 - value);
  if (from_an_end < 1e-9) return std::format("{:.0f}%", 100 * value);
  const int decimals = std::max(2, 1 - static_cast<int>(std::floor(std::log10(from_an_end))));
  return std::format("{:.{}f}%", 100 * value, decimals);
}

std::string shown_count(std::size_t count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) {
    digits.insert(end - 3, ",");
  }
  return digits;
}

ReportTable::Cell cell_of(const Measure* measure) {
  if (measure == nullptr) return {""};
  if (!measure->value) return {"too few trials"};
  ReportTable::Cell cell{.text = shown(*measure->value, measure->unit), .rough = measure->rough};
  if (measure->interval) {
    std::string low = shown(measure->interval->low, measure->unit);
    std::string high = shown(measure->interval->high, measure->unit);
    std::erase(low, '%');
    std::erase(high, '%');
    cell.interval = std::format("{} to {}", low, high);
  }
  return cell;
}

std::string as_html(std::string_view text) {
  std::string html;
  for (const char c : text) {
    const bool is_markup = std::string_view("&<>\"'").contains(c);
    html += is_markup ? std::format("&#{};", int{c}) : std::string(1, c);
  }
  return html;
}

}  // namespace ipse
