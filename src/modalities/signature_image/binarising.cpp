#include "modalities/signature_image/binarising.hpp"

#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <vector>

#include "core/statistics.hpp"
#include "modalities/signature_image/parameters.hpp"
#include "signal/planes.hpp"

namespace ipse::signature_image {
namespace {

using namespace parameters;

/// The picture with its thin dark lines, or its thin light ones, painted out.
cv::Mat1b without_lines(const cv::Mat1b& grey, cv::MorphTypes operation) {
  const int side = cvRound(widest_pen * std::max(grey.cols, grey.rows) / 2) * 2 + 5;
  cv::Mat1b result;
  cv::morphologyEx(grey, result, operation, cv::Mat1b::ones(side, side), {-1, -1}, 1,
                   cv::BORDER_REPLICATE);
  return result;
}

/// Ink is the rarer shade, so it is the side to which fine detail is skewed.
bool ink_is_light(const cv::Mat1b& grey) {
  if (cv::mean(grey)[0] > 160) return false;
  cv::Mat1b ground;
  const int side = std::max(grey.cols, grey.rows) / 16 + 1;
  cv::blur(grey, ground, {side, side});
  const auto weight = [](const cv::Mat1b& excess) { return excess.dot(excess); };
  return weight(grey - ground) > 1.5 * weight(ground - grey);
}

/// A pen that runs dry leaves faint stretches, which count if they lead to darker ink. Dark or
/// faint, a line ends where it has half faded.
cv::Mat1b by_hysteresis(const cv::Mat1b& darkness, double faintest, double threshold) {
  cv::Mat1b nearby;
  cv::dilate(darkness, nearby, cv::Mat1b::ones(5, 5));
  cv::Mat1b mask = (darkness > faintest) & (darkness > nearby * edge_share);
  std::vector<cv::Point> faint;
  cv::findNonZero(mask, faint);
  cv::Mat1i labels;
  std::vector<bool> kept(cv::connectedComponents(mask, labels));
  for (const cv::Point at : faint) {
    if (darkness(at) > threshold) kept[labels(at)] = true;
  }
  for (const cv::Point at : faint) {
    if (!kept[labels(at)]) mask(at) = 0;
  }
  return mask;
}

}  // namespace

Ink binarise(const cv::Mat1b& grey) {
  cv::Mat1b smooth;
  cv::GaussianBlur(grey, smooth, {3, 3}, 0.7);
  if (ink_is_light(smooth)) smooth = 255 - smooth;

  // The floor keeps the noise of a dark table from counting as ink.
  const cv::Mat1b paper = without_lines(smooth, cv::MORPH_CLOSE);
  cv::Mat1b darkness;
  cv::divide(paper - smooth, cv::max(paper, 0.7 * cv::norm(paper, cv::NORM_INF) + 1), darkness,
             255);

  cv::Mat1b near_ink;
  const double split = cv::threshold(darkness, near_ink, 0, 255, cv::THRESH_OTSU);
  const double grain = cv::mean(darkness, ~near_ink)[0];
  const double threshold = std::max({split, 255 * least_darkness, 3.5 * grain});

  const double faintest = std::max({faint_share * split, 255 * least_darkness / 2, 3 * grain});

  return {by_hysteresis(darkness, faintest, threshold), darkness, paper};
}

double Ink::unevenness(const std::vector<cv::Point>& points) const {
  constexpr int coarseness = 8;
  const cv::Rect box = cv::boundingRect(points);
  cv::Mat1b small;
  cv::resize(paper, small, paper.size() / coarseness + cv::Size(1, 1), 0, 0,
             cv::INTER_NEAREST_EXACT);
  const Plane fine = to_plane(small);
  const Plane smooth = blurred(fine, 0.5 + 0.06 * std::max(box.width, box.height) / coarseness);
  std::vector<double> departures;
  double ink = 1;
  for (const cv::Point at : points) {
    const cv::Point cell(at.x * small.cols / paper.cols, at.y * small.rows / paper.rows);
    departures.push_back(std::abs(fine(cell) - smooth(cell)) / (smooth(cell) + 1));
    ink += darkness(at);
  }
  const double grain = cv::mean(darkness(box), ~mask(box))[0] / 255;
  return std::max(quantile(departures, 0.5), grain / 2) /
         (ink / 255 / static_cast<double>(points.size()));
}

}  // namespace ipse::signature_image
