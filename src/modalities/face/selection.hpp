#pragma once

#include <span>

#include "modalities/face/detection.hpp"
#include "modalities/trait.hpp"

namespace ipse::face {

inline constexpr Refusal no_face{"no_face", "no face was found"};

/// The one face that stands out as large and central. No other is ever compared.
Gated<Detection> select_subject(std::span<const Detection> faces, cv::Size picture);

}  // namespace ipse::face
