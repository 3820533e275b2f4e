#pragma once

#include <opencv2/core.hpp>

#include "synthetic/writer.hpp"

namespace ipse::synthetic {

/// The trace in black on white, `width` pixels wide with a margin around it.
cv::Mat1b on_paper(const Trace& trace, int width = 600, int pen_width = 3);

}  // namespace ipse::synthetic
