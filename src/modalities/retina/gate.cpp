#include "modalities/retina/gate.hpp"

#include "modalities/picture_gate.hpp"
#include "modalities/retina/parameters.hpp"

namespace ipse::retina {

using namespace parameters;

Gated<void> gate(const Field& field, const Vessels& vessels, Findings& findings) {
  findings.insert(findings.end(), {{"field_pixels", field.diameter},
                                   {"roundness", field.roundness},
                                   {"clutter", vessels.clutter},
                                   {"clear_points", static_cast<double>(vessels.clear_points)}});
  constexpr Refusal no_fundus{"no_fundus", "no fundus, round and framed in black, was found"};
  if (field.roundness < least_roundness) return std::unexpected(no_fundus);
  if (field.diameter < least_diameter) return std::unexpected(picture_too_small);
  if (vessels.clear_points < fewest_clear_points) {
    return std::unexpected(Refusal{"too_few_vessels", "too few vessels show clearly"});
  }
  if (vessels.clutter > most_clutter_a_point * vessels.clear_points) {
    return std::unexpected(no_fundus);
  }
  return {};
}

}  // namespace ipse::retina
