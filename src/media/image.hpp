#pragma once

#include <opencv2/core.hpp>

#include <optional>

#include "ipse/sample.hpp"
#include "ipse/secret.hpp"
#include "media/image_header.hpp"

namespace ipse {

/// Work is shared out by sample. OpenCV's own pool would only spin, and does not survive fork.
void keep_opencv_on_one_thread();

/// A sample's picture: read once, and decoded at the detail that is needed.
class Picture {
 public:
  /// Throws if the sample is no picture, or too large. The sample must outlive this.
  explicit Picture(const Sample& sample);

  /// In pixels, at full size.
  [[nodiscard]] int long_side() const { return long_side_; }

  /// As the file states it, often wrongly. 0 if it does not.
  [[nodiscard]] double stated_dpi() const { return header_ ? header_->dpi : 0; }

  /// Upright, 8-bit BGR, with anything transparent on white. A JPEG or HEIC comes at a half, a
  /// quarter or an eighth of its size, which is quicker, if that keeps `least_long_side` pixels.
  [[nodiscard]] cv::Mat decode(int least_long_side) const;
  /// The same, but a file that is grey may stay so.
  [[nodiscard]] cv::Mat decode_any_colour(int least_long_side) const;

 private:
  const Sample& sample_;
  SecretBytes file_;
  std::optional<ImageHeader> header_;
  int long_side_ = 0;
};

/// `orientation` is EXIF's, from 1 to 8. For 1, the pixels are shared.
cv::Mat turned_upright(const cv::Mat& stored, int orientation);

/// Scales by area when shrinking, so that nothing aliases. Keeps at least one pixel each way.
cv::Mat rescale(const cv::Mat& image, double factor);

/// A square around `middle`. Beyond the picture its edge goes on.
cv::Mat patch_around(const cv::Mat& image, cv::Point middle, int side);

/// From grey or BGR.
cv::Mat to_grey(const cv::Mat& image);
cv::Mat to_bgr(const cv::Mat& image);

/// A sample that holds a copy of a grey or BGR picture.
Sample sample_of(std::string trait, const cv::Mat& image);

/// The sample's picture, no larger than a screen.
cv::Mat thumbnail(const Sample& sample);

SecretBytes png_file(const cv::Mat& image);

}  // namespace ipse
