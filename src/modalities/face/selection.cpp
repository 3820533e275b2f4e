#include "modalities/face/selection.hpp"

#include <algorithm>
#include <cmath>

namespace ipse::face {

Gated<Detection> select_subject(std::span<const Detection> faces, cv::Size picture) {
  if (faces.empty()) return std::unexpected(no_face);
  const auto prominence = [&](const Detection& face) {
    const float off_centre = std::hypot(face.centre.x / static_cast<float>(picture.width) - 0.5F,
                                        face.centre.y / static_cast<float>(picture.height) - 0.5F) /
                             parameters::centrality_width;
    return face.score * face.size * std::exp(-off_centre * off_centre / 2);
  };
  const Detection& subject = *std::ranges::max_element(faces, {}, prominence);
  for (const Detection& rival : faces) {
    if (&rival == &subject) continue;
    if (prominence(rival) * parameters::least_prominence_lead > prominence(subject)) {
      if (subject.score < parameters::sure_face_score) return std::unexpected(no_face);
      return std::unexpected(Refusal{"several_faces", "several faces, and none stands out"});
    }
  }
  return subject;
}

}  // namespace ipse::face
