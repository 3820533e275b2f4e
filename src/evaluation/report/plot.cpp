#include "evaluation/report/plot.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

#include "evaluation/report/wording.hpp"

namespace ipse {
namespace {

// The frame of the axes, in a picture of 480 by 340.
constexpr double frame_left = 62;
constexpr double frame_right = 464;
constexpr double frame_top = 10;
constexpr double frame_bottom = 292;

double along(const PlotAxis& axis, double value, double from, double to) {
  return std::lerp(from, to, std::clamp((value - axis.low) / (axis.high - axis.low), 0.0, 1.0));
}

double across(const Plot& plot, double x) {
  return along(plot.x, x, frame_left, frame_right);
}

double down(const Plot& plot, double y) {
  return along(plot.y, y, frame_bottom, frame_top);
}

std::string draw_axes(const Plot& plot) {
  std::string svg;
  for (const auto& [at, label] : plot.x.ticks) {
    svg += std::format(R"(<path class="grid" d="M{0:.1f} {1}V{2}"/><text x="{0:.1f}" y="{3}">{4})"
                       "</text>",
                       across(plot, at), frame_top, frame_bottom, frame_bottom + 17, label);
  }
  for (const auto& [at, label] : plot.y.ticks) {
    svg += std::format(R"(<path class="grid" d="M{1} {0:.1f}H{2}"/><text class="end" x="{3}" )"
                       R"(y="{0:.1f}" dy="4">{4}</text>)",
                       down(plot, at), frame_left, frame_right, frame_left - 6, label);
  }
  return svg + std::format(R"(<path class="axis" d="M{} {}V{}H{}"/><text x="{}" y="332">{}</text>)"
                           R"svg(<text transform="translate(12 {}) rotate(-90)">{}</text>)svg",
                           frame_left, frame_top, frame_bottom, frame_right,
                           (frame_left + frame_right) / 2, plot.x.title,
                           (frame_top + frame_bottom) / 2, plot.y.title);
}

std::string classes_of(const PlotLine& line) {
  constexpr std::array styles{"solid", "dashed", "filled"};
  return std::format("{} {}", styles.at(std::to_underlying(line.style)), line.colour);
}

/// What lies wholly beyond the axes is left out, lest it read as running along the edge.
std::string draw_line(const Plot& plot, const PlotLine& line) {
  std::string path;
  std::string last;
  bool was_beyond = true;
  for (const auto [x, y] : line.points) {
    const bool is_beyond =
        x < plot.x.low || x > plot.x.high + 1e-6 || y < plot.y.low || y > plot.y.high;
    const bool jumps = path.empty() || (was_beyond && is_beyond);
    std::string point = std::format("{:.1f},{:.1f}", across(plot, x), down(plot, y));
    if (point != last) path += (jumps ? 'M' : 'L') + point;
    last = std::move(point);
    was_beyond = is_beyond;
  }
  return std::format(R"(<path class="line {}" d="{}"><title>{}</title></path>)", classes_of(line),
                     path, as_html(line.name));
}

}  // namespace

PlotAxis PlotAxis::even(std::string title, double low, double high, std::string_view unit) {
  const double rough = (high - low) / 7;
  const double decade = std::pow(10, std::floor(std::log10(rough)));
  double step = 10 * decade;
  for (const double times : {5, 2, 1}) {
    if (times * decade >= rough) step = times * decade;
  }
  PlotAxis axis{std::move(title), low, high};
  for (int k = 0; k < 8; ++k) {
    const double at = (std::ceil(low / step) + k) * step;
    if (at <= high + step / 1000) axis.ticks.push_back({at, std::format("{:g}{}", at, unit)});
  }
  return axis;
}

std::string draw(const Plot& plot) {
  if (plot.lines.empty()) return {};
  std::string svg = draw_axes(plot);
  std::string legend;
  for (const PlotLine& line : plot.lines) {
    svg += draw_line(plot, line);
    if (line.name.empty()) continue;
    legend += std::format(R"(<li class="{}">{}</li>)", classes_of(line), as_html(line.name));
  }
  return std::format(R"(<figure><h3>{0}</h3><svg viewBox="0 0 480 340" role="img" )"
                     R"(aria-label="{0}">{1}</svg><ul class="legend">{2}</ul>)"
                     "<figcaption>{3}</figcaption></figure>\n",
                     as_html(plot.title), svg, legend, as_html(plot.caption));
}

}  // namespace ipse
