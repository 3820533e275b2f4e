#include "evaluation/report/charts.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <numbers>
#include <ranges>

namespace ipse {
namespace {

using LineStyle = PlotLine::Style;
using Rates = Figures::OperatingPoint;

constexpr std::size_t system_colours = 8;

/// The normal deviate, on whose scale normal scores give a straight line.
double probit(double rate) {
  double low = -8;
  double high = 8;
  for (int k = 0; k < 24; ++k) {
    const double middle = (low + high) / 2;
    (std::erfc(-middle / std::numbers::sqrt2) / 2 < rate ? low : high) = middle;
  }
  return low;
}

double decades(double rate) {
  return std::log10(std::max(rate, 1e-12));
}

/// From the decade of the least rate that was counted.
PlotAxis rate_axis(std::string title, std::span<const Curves> systems, double Rates::* member,
                   double (*warp)(double), std::initializer_list<double> upper_ticks) {
  double least = 0.01;
  for (const Rates& point : systems | std::views::transform(&Curves::errors) | std::views::join) {
    if (point.*member > 1e-12) least = std::min(least, point.*member);
  }
  PlotAxis axis{std::move(title)};
  std::vector<double> rates;
  for (int power = std::max(-6, static_cast<int>(std::floor(decades(least)))); power < 0; ++power) {
    rates.push_back(std::pow(10, power));
  }
  rates.append_range(upper_ticks);
  for (const double rate : rates) {
    axis.ticks.push_back({warp(rate), std::format("{:g}%", 100 * rate)});
  }
  axis.low = axis.ticks.front().at;
  axis.high = axis.ticks.back().at;
  return axis;
}

/// A line for each system that has such values.
template <class Value>
std::vector<PlotLine> lines_of(std::span<const Curves> systems, std::vector<Value> Curves::* member,
                               auto point_of) {
  std::vector<PlotLine> lines;
  for (const auto& [place, system] : std::views::enumerate(systems)) {
    if ((system.*member).empty()) continue;
    PlotLine& line = lines.emplace_back(system.system, colour_of_system(place));
    for (const auto& [k, value] : std::views::enumerate(system.*member)) {
      line.points.push_back(point_of(value, static_cast<double>(k)));
    }
  }
  return lines;
}

/// As a share of the errors of always giving the likelier answer.
double bayes_error(const Rates& rates, double prior_log_odds) {
  const double odds = std::exp(prior_log_odds);
  return (odds * rates.fnmr + rates.fmr) / std::min(odds, 1.0);
}

}  // namespace

std::string colour_of_system(std::size_t place) {
  return std::format("c{}", place % system_colours);
}

Plot det_chart(std::span<const Curves> systems) {
  Plot plot{"Detection error trade-off",
            "Nearer the lower left is better. The dashed line is where the two rates are equal. A "
            "line that reaches an axis has no errors left to count.",
            rate_axis("False match rate", systems, &Rates::fmr, probit, {0.5}),
            rate_axis("False non-match rate", systems, &Rates::fnmr, probit, {0.5}),
            lines_of(systems, &Curves::errors, [](const Rates& rates, double) {
              return PlotLine::Point{probit(rates.fmr), probit(rates.fnmr)};
            })};
  if (plot.lines.empty()) return plot;
  const double corner = std::max(plot.x.low, plot.y.low);
  plot.lines.insert(plot.lines.begin(),
                    {"", "guide", LineStyle::dashed, {{corner, corner}, {0, 0}}});
  return plot;
}

Plot roc_chart(std::span<const Curves> systems) {
  Plot plot{"ROC",
            "Nearer the upper left is better.",
            rate_axis("False match rate", systems, &Rates::fmr, decades, {1}),
            {},
            lines_of(systems, &Curves::errors, [](const Rates& rates, double) {
              return PlotLine::Point{decades(rates.fmr), 100 * (1 - rates.fnmr)};
            })};
  double lowest = 99;
  for (const PlotLine& line : plot.lines) {
    const auto shown = std::ranges::upper_bound(line.points, plot.x.low, {}, &PlotLine::Point::x);
    if (shown != line.points.end()) lowest = std::min(lowest, std::floor(shown->y));
  }
  plot.y = PlotAxis::even("True match rate", lowest, 100, "%");
  return plot;
}

Plot cmc_chart(std::span<const Curves> systems) {
  Plot plot{"Cumulative match characteristic",
            "How often a probe's own person is among the best-scoring references.",
            {"Rank", 0, decades(2)},
            {},
            lines_of(systems, &Curves::found_by_rank, [](double found, double k) {
              return PlotLine::Point{decades(k + 1), 100 * found};
            })};
  double lowest = 99;
  for (const PlotLine& line : plot.lines) {
    lowest = std::min(lowest, std::floor(line.points.front().y));
    plot.x.high = std::max(plot.x.high, line.points.back().x);
  }
  for (const int rank : {1, 2, 5, 10, 20, 50, 100}) {
    if (decades(rank) <= plot.x.high) plot.x.ticks.push_back({decades(rank), std::to_string(rank)});
  }
  plot.y = PlotAxis::even("Identified", lowest, 100, "%");
  return plot;
}

Plot calibration_chart(std::span<const Curves> systems) {
  Plot plot{
      "Calibration",
      "Solid: the errors if scores are believed as log-likelihood ratios. Dashed: with the "
      "best threshold. The gap is the cost of miscalibration, and 1 is no better than a guess.",
      PlotAxis::even("Prior log odds of a genuine trial", -Curves::widest_llr, Curves::widest_llr),
      {}};
  double highest = 0.01;
  for (const auto& [place, system] : std::views::enumerate(systems)) {
    if (system.errors.empty()) continue;
    PlotLine actual{system.system, colour_of_system(place)};
    PlotLine best{"", actual.colour, LineStyle::dashed};
    for (const auto& point : system.errors_at_llr) {
      const double llr = point.first;
      const Rates rates = point.second;
      const auto error = [&](const Rates& one) { return bayes_error(one, -llr); };
      const double least = std::ranges::min(system.errors | std::views::transform(error));
      actual.points.push_back({-llr, error(rates)});
      best.points.push_back({-llr, std::min({least, error(rates), 1.0})});
      highest = std::max(highest, error(rates));
    }
    plot.lines.insert(plot.lines.end(), {best, actual});
  }
  plot.y = PlotAxis::even("Normalised Bayes error", 0, std::min(1.1 * highest, 1.2));
  return plot;
}

Plot score_chart(const Curves& system) {
  constexpr std::array kinds{"genuine", "impostor", "attack"};
  if (system.highest <= system.lowest) return {};
  Plot plot{"Scores",
            "Each kind of trial as a share of its own number. Failures are left out.",
            PlotAxis::even("Score", system.lowest, system.highest),
            {}};
  double tallest = 0;
  for (const auto& [kind, counts] : std::views::zip(kinds, system.counts)) {
    if (counts.empty()) continue;
    const double all = std::ranges::fold_left(counts, 0.0, std::plus{});
    const double width = (system.highest - system.lowest) / static_cast<double>(counts.size());
    PlotLine& line = plot.lines.emplace_back(kind, kind, LineStyle::filled);
    double edge = system.lowest;
    line.points.push_back({edge, 0});
    for (const double count : counts) {
      const double share = 100 * count / all;
      line.points.insert(line.points.end(), {{edge, share}, {edge + width, share}});
      edge += width;
      tallest = std::max(tallest, share);
    }
    line.points.push_back({edge, 0});
  }
  plot.y = PlotAxis::even("Trials", 0, 1.05 * tallest, "%");
  if (const auto at = system.threshold) {
    plot.lines.push_back({"threshold", "guide", LineStyle::dashed, {{*at, 0}, {*at, plot.y.high}}});
  }
  return plot;
}

}  // namespace ipse
