#include "modalities/iris/view.hpp"

#include "modalities/iris/code.hpp"
#include "modalities/iris/parameters.hpp"

namespace ipse::iris {
namespace {

Gated<View> view(const Capture& capture) {
  const auto& sheet = static_cast<const Sheet&>(capture);
  return View{stacked({pooled(texture_of(sheet), 2), pooled(sheet.clear, 2)}), sheet.quality};
}

}  // namespace

const Viewer& viewer() {
  static const Viewer viewer{.view = view,
                             .input = {2, parameters::code_rows, parameters::code_columns / 2},
                             .grid = {8, 1},
                             .wraps = true};
  return viewer;
}

}  // namespace ipse::iris
