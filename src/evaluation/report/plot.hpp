#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace ipse {

/// Linear. The caller warps its values, and labels the ticks in their own terms.
struct PlotAxis {
  struct Tick {
    double at;
    std::string label;
  };

  std::string title;
  double low = 0;
  double high = 1;
  std::vector<Tick> ticks{};

  /// With about six ticks at round numbers.
  static PlotAxis even(std::string title, double low, double high, std::string_view unit = "");
};

struct PlotLine {
  enum class Style : std::uint8_t { solid, dashed, filled };
  struct Point {
    double x;
    double y;
  };

  std::string name;    ///< For the legend, unless it is empty.
  std::string colour;  ///< A class of the page's style sheet.
  Style style = Style::solid;
  std::vector<Point> points{};
};

struct Plot {
  std::string title;
  std::string caption;
  PlotAxis x;
  PlotAxis y;
  std::vector<PlotLine> lines{};
};

/// An HTML figure, with the plot as inline SVG. Empty if there are no lines.
std::string draw(const Plot& plot);

}  // namespace ipse
