#include "modalities/signature_image/tidying.hpp"

#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "modalities/signature_image/parameters.hpp"
#include "signal/planes.hpp"
#include "signal/thinning.hpp"

namespace ipse::signature_image {
namespace {

using namespace parameters;
using Points = std::vector<cv::Point>;

/// The points where `y - slope * x` is `offset`.
struct Line {
  float slope = 0;
  float offset = 0;
  int votes = 0;

  [[nodiscard]] float distance(cv::Point at) const {
    return std::abs(static_cast<float>(at.y) - slope * static_cast<float>(at.x) - offset);
  }
};

/// The nearly level band, two pixels high, that holds most points.
Line fullest_line(const Points& points, const cv::Rect& box) {
  const float steepest = std::tan(most_rule_degrees * pi / 180);
  const int steps = cvCeil(steepest * static_cast<float>(box.width) / 1.5F);
  const int lift = cvCeil(steepest * static_cast<float>(box.br().x));
  std::vector<int> votes(box.br().y + 2 * lift + 2);
  Line best;
  for (int step = -steps; step <= steps; ++step) {
    const float slope = steepest * static_cast<float>(step) / static_cast<float>(steps);
    std::ranges::fill(votes, 0);
    for (const cv::Point at : points) {
      ++votes[static_cast<int>(static_cast<float>(at.y + lift) - slope * static_cast<float>(at.x))];
    }
    for (int row = 1; row < std::ssize(votes); ++row) {
      const int count = votes[row - 1] + votes[row];
      if (count > best.votes) best = {slope, static_cast<float>(row - lift), count};
    }
  }
  return best;
}

/// The share of the box's width over which there is ink on the line.
double cover_of(const Line& line, const cv::Rect& box, const cv::Mat1b& ink) {
  int inked = 0;
  for (int x = box.x; x < box.br().x; ++x) {
    const int y = cvFloor(line.offset + line.slope * static_cast<float>(x));
    if (y >= 0 && y + 1 < ink.rows && (ink(y, x) != 0 || ink(y + 1, x) != 0)) ++inked;
  }
  return static_cast<double>(inked) / box.width;
}

/// No hand keeps to a line from one end of a signature to the other. Says if there were any rules.
bool remove_rules(Points& points, const cv::Mat1b& ink) {
  const cv::Rect box = cv::boundingRect(points);
  int removed = 0;
  for (; removed < most_rules && !points.empty(); ++removed) {
    const Line line = fullest_line(points, box);
    if (line.votes < box.width / 2 || cover_of(line, box, ink) < rule_cover) break;
    std::erase_if(points, [&](cv::Point at) { return line.distance(at) < 2.5F; });
  }
  return removed > 0;
}

void transpose(Points& points) {
  for (cv::Point& at : points) {
    std::swap(at.x, at.y);
  }
}

/// The connected parts, longest first.
std::vector<Points> parts_of(const Points& points, cv::Size size) {
  cv::Mat1b drawing = cv::Mat1b::zeros(size);
  for (const cv::Point at : points) {
    drawing(at) = 255;
  }
  cv::Mat1i labels;
  std::vector<Points> parts(cv::connectedComponents(drawing, labels) - 1);
  for (const cv::Point at : points) {
    parts[labels(at) - 1].push_back(at);
  }
  std::ranges::stable_sort(parts, std::greater{}, &Points::size);
  return parts;
}

int gap_between(const cv::Rect& a, const cv::Rect& b) {
  return std::max({a.x - b.br().x, b.x - a.br().x, a.y - b.br().y, b.y - a.br().y, 0});
}

/// Grows from the longest part, taking in words from some way off and dots only from close by.
Points without_strays(const Points& points, cv::Size size) {
  std::vector<Points> parts = parts_of(points, size);
  Points kept = std::move(parts.front());
  parts.erase(parts.begin());
  cv::Rect body = cv::boundingRect(kept);
  const auto take = [&](const Points& part) {
    const bool speck =
        static_cast<double>(part.size()) < speck_share * static_cast<double>(points.size());
    const cv::Rect box = cv::boundingRect(part);
    const double reach = (speck ? speck_gap : word_gap) * std::max(body.width, body.height);
    if (gap_between(body, box) > reach) return false;
    if (part.size() > 2) kept.append_range(part);
    if (part.size() > 12) body |= box;
    return true;
  };
  for (int round = 0; round < 4; ++round) {
    std::erase_if(parts, take);
  }
  return kept;
}

}  // namespace

Points trace_writing(const cv::Mat1b& ink) {
  cv::Mat1b lines = ink.clone();
  Points points = thin(lines);
  // Strays go twice: one beyond a rule's end would hide the rule, and a rule holds others close.
  if (!points.empty()) points = without_strays(points, ink.size());
  // A tall letter can be as straight as a rule, so upright ones are sought only beside level ones.
  if (!points.empty() && remove_rules(points, ink) && !points.empty()) {
    transpose(points);
    remove_rules(points, ink.t());
    transpose(points);
  }
  return points.empty() ? points : without_strays(points, ink.size());
}

}  // namespace ipse::signature_image
