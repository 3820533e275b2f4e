#pragma once

#include <opencv2/core.hpp>

#include <string>

#include "core/bytes.hpp"

namespace ipse::test {

struct HeicStyle {
  int tile_side = 128;  ///< 0 for one whole picture, padded and cropped again.
  std::string pixel_format = "yuv420p";
  bool full_range = true;
};

/// A picture coded once in HEVC, to be wrapped as phones do: after a thumbnail that is unlike it.
class HeicMaker {
 public:
  explicit HeicMaker(const cv::Mat& stored, HeicStyle style = {});

  /// To be shown as EXIF's `orientation` says.
  [[nodiscard]] Bytes file(int orientation = 1) const;

 private:
  [[nodiscard]] std::string properties(int orientation) const;
  [[nodiscard]] std::string meta(int orientation, std::size_t data_start) const;

  HeicStyle style_;
  cv::Size size_;
  cv::Size tile_;
  std::string configuration_;
  std::vector<std::string> items_;  ///< The thumbnail, the tiles, and the grid if there is one.
};

}  // namespace ipse::test
