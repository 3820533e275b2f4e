#include "modalities/face/view.hpp"

#include <opencv2/imgproc.hpp>

#include <algorithm>

#include "modalities/face/alignment.hpp"
#include "signal/lbp.hpp"

namespace ipse::face {
namespace {

constexpr int side = 64;
constexpr int lbp_block = 4;

Gated<View> view(const Capture& capture) {
  const auto& face = static_cast<const AlignedFace&>(capture);
  cv::Mat small;
  cv::resize(face.image(cv::Rect(6, 12, 100, 100)), small, {side, side}, 0, 0, cv::INTER_AREA);
  return View{planes_from(small), static_cast<float>(1 - face.shortcomings())};
}

Tensor standardised(const Tensor& values) {
  Tensor result = values;
  auto all = Series::Map(result.values<float>().data(), rows_of(values).size());
  all -= all.mean();
  all /= std::sqrt(all.square().mean()) + 0.01F;
  return result;
}

/// Square roots even out the counts' noise.
Tensor local_patterns(const Tensor& values) {
  const std::vector<Plane> bgr = planes_of(values);
  const Plane grey = 0.114 * bgr[0] + 0.587 * bgr[1] + 0.299 * bgr[2];
  Tensor shares = stacked(lbp_histograms(grey, lbp_block));
  auto all = Series::Map(shares.values<float>().data(), rows_of(shares).size());
  all = all.sqrt();
  return shares;
}

}  // namespace

const Viewer& viewer() {
  static const Viewer viewer{.view = view,
                             .finish = standardised,
                             .input = {3, side, side},
                             .grid = {4, 4},
                             .mirror_keeps_identity = true,
                             .others = {{.name = "lbp",
                                         .method = "lbp-1",
                                         .view = view,
                                         .finish = local_patterns,
                                         .input = {lbp_bins, side / lbp_block, side / lbp_block},
                                         .stride = 1,
                                         .grid = {2, 2},
                                         .mirror_keeps_identity = true}}};
  return viewer;
}

}  // namespace ipse::face
