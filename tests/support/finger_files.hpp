#pragma once

#include <opencv2/core.hpp>

#include <string_view>

#include "core/bytes.hpp"

/// Files put together here byte by byte from the standards, without the product's writers.
namespace ipse::test {

/// A WSQ picture whose coarsest subband is all `level`, so that it decodes to one grey: 100 +
/// `level`. With `haar`, its filters have an even length.
Bytes flat_wsq(cv::Size size, int level, bool haar = false);

enum class Edition : std::uint8_t { iso_2005, iso_2011, ansi_2004, ansi_2009 };

/// A record at 500 dpi. Minutia `i` of view `v` is an ending at (20 + 10 i, 30 + 100 v + i i),
/// which points straight up the picture.
Bytes minutiae_record(Edition edition, int views, int minutiae);

}  // namespace ipse::test
