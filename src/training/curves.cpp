#include "training/curves.hpp"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <ranges>

namespace ipse::training {
namespace {

constexpr int panel_width = 480;
constexpr int panel_height = 360;
constexpr int margin = 60;
constexpr int legend_width = 180;
constexpr int divisions = 5;

/// Okabe and Ito's colours, which the colour-blind can tell apart.
cv::Scalar colour_of(std::size_t job) {
  constexpr std::array<std::array<double, 3>, 6> bgr = {
      {{178, 114, 0}, {0, 94, 213}, {115, 158, 0}, {167, 121, 204}, {0, 159, 230}, {233, 180, 86}}};
  const auto [blue, green, red] = bgr[job % bgr.size()];
  return {blue, green, red};
}

void write(const cv::Mat& canvas, const std::string& text, cv::Point at,
           const cv::Scalar& colour = cv::Scalar::all(40)) {
  cv::putText(canvas, text, at, cv::FONT_HERSHEY_SIMPLEX, 0.5, colour, 1, cv::LINE_AA);
}

/// The least of 1, 2, 5, 10, 20... times a power of ten that reaches `value`.
double round_up(double value) {
  const double power = std::pow(10, std::floor(std::log10(std::max(value, 1e-6))));
  for (const double step : {1, 2, 5}) {
    if (step * power >= value) return step * power;
  }
  return 10 * power;
}

void draw_panel(const cv::Mat& canvas, const std::string& title, const std::vector<Epoch>& epochs,
                int planned, double (*value_of)(const EpochFigures&)) {
  const double top = round_up(std::ranges::max(epochs | std::views::join | std::views::values |
                                               std::views::transform(value_of)));
  const auto placed = [&](double epoch, double value) -> cv::Point {
    return cv::Point2d(margin + epoch / planned * panel_width,
                       margin + (1 - value / top) * panel_height);
  };
  write(canvas, title, {margin, margin / 2});
  write(canvas, "epoch", placed(planned / 2.0, 0) + cv::Point(-20, 45));
  for (int k = 0; k <= divisions; ++k) {
    const double value = top * k / divisions;
    cv::line(canvas, placed(0, value), placed(planned, value), cv::Scalar::all(220));
    write(canvas, std::format("{:.3g}", value), placed(0, value) + cv::Point(-45, 5));
    const int epoch = planned * k / divisions;
    write(canvas, std::to_string(epoch), placed(epoch, 0) + cv::Point(-5, 22));
  }
  for (const auto& [number, job] : std::views::enumerate(epochs[0] | std::views::keys)) {
    std::vector<cv::Point> points;
    for (const Epoch& epoch : epochs) {
      points.push_back(placed(static_cast<double>(points.size() + 1), value_of(epoch.at(job))));
      cv::circle(canvas, points.back(), 3, colour_of(number), cv::FILLED, cv::LINE_AA);
    }
    cv::polylines(canvas, points, false, colour_of(number), 2, cv::LINE_AA);
  }
}

}  // namespace

cv::Mat draw_curves(const std::vector<Epoch>& epochs, int planned) {
  constexpr int width = panel_width + 2 * margin;
  cv::Mat canvas(panel_height + 2 * margin, 2 * width + legend_width, CV_8UC3,
                 cv::Scalar::all(255));
  if (std::isnan(epochs[0].begin()->second.loss)) {
    write(canvas, "Under DP-SGD the training loss is not shown", {margin, margin / 2});
  } else {
    draw_panel(canvas.colRange(0, width), "Training loss", epochs, planned,
               [](const EpochFigures& figures) { return figures.loss; });
  }
  draw_panel(canvas.colRange(width, 2 * width), "Error on the people held out, %", epochs, planned,
             [](const EpochFigures& figures) { return 100 * figures.marks.error; });
  for (const auto& [number, job] : std::views::enumerate(epochs[0] | std::views::keys)) {
    write(canvas, job, {2 * width - margin / 2, margin + 26 * static_cast<int>(number)},
          colour_of(number));
  }
  return canvas;
}

}  // namespace ipse::training
