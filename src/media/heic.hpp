#pragma once

#include <opencv2/core.hpp>

#include "media/image_header.hpp"

/// Phones' photos, read by the module `video`.
namespace ipse::heic {

ImageHeader read_header(ByteView file);

/// The main picture, upright, in BGR, with its sides divided by `reduction`.
cv::Mat decode(ByteView file, int reduction);

}  // namespace ipse::heic
