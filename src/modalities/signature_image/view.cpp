#include "modalities/signature_image/view.hpp"

#include "modalities/signature_image/encoder.hpp"
#include "modalities/signature_image/parameters.hpp"
#include "modalities/signature_image/writing.hpp"

namespace ipse::signature_image {
namespace {

using namespace parameters;

Gated<View> view(const Capture& capture) {
  const auto& writing = static_cast<const Writing&>(capture);
  return View{stacked({writing.lines}), writing.quality};
}

}  // namespace

const Viewer& viewer() {
  static const Viewer viewer{.view = view,
                             .input = {1, view_rows, view_columns},
                             .stride = 3,
                             .grid = {4, 2},
                             .local_size = learned_channels,
                             .pair = strokes_method,
                             .make_pair = make_strokes_encoder};
  return viewer;
}

}  // namespace ipse::signature_image
