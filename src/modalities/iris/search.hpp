#pragma once

#include "modalities/iris/circles.hpp"

namespace ipse::iris {

struct Rings {
  Circle pupil;
  Circle limbus;
};

/// The likeliest pupil and limbus in a grey picture, whether or not it shows an eye. The pupil is
/// the clearer in near infrared and the limbus often in visible light, so each is tried first.
Rings find_rings(const cv::Mat& grey);

}  // namespace ipse::iris
