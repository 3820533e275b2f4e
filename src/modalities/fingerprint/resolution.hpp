#pragma once

#include <opencv2/core.hpp>

#include <optional>

namespace ipse::fingerprint {

struct Resolution {
  double dpi = 0;
  bool guessed = false;
  double period = 0;  ///< Of the ridges, once the picture is at 500 dpi.
  /// From 0 to 1, the share of the picture's detail that has about this period.
  double ridge_share = 0;
};

/// The resolution that the caller gave, or else the file's if the ridges bear it out, or else one
/// that suits the ridges. They are sought in the spectrum of the busiest part of a grey picture.
Resolution find_resolution(const cv::Mat& grey, std::optional<double> given_dpi, double stated_dpi);

}  // namespace ipse::fingerprint
