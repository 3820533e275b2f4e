#include <algorithm>
#include <ranges>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "modalities/face/face.hpp"
#include "modalities/fingerprint/fingerprint.hpp"
#include "modalities/iris/iris.hpp"
#include "modalities/retina/retina.hpp"
#include "modalities/signature_image/signature_image.hpp"
#include "modalities/signature_pen/signature_pen.hpp"
#include "modalities/trait.hpp"
#include "modalities/voice/voice.hpp"

namespace ipse {

const std::vector<TraitEntry>& trait_registry() {
  static const std::vector<TraitEntry> entries = {
      face::entry(), voice::entry(),  signature_pen::entry(),   fingerprint::entry(),
      iris::entry(), retina::entry(), signature_image::entry(),
  };
  return entries;
}

std::vector<TraitInfo> traits() {
  return {std::from_range, trait_registry() | std::views::transform(&TraitEntry::info)};
}

const TraitEntry& trait_entry(std::string_view name) {
  for (const TraitEntry& entry : trait_registry()) {
    if (entry.info.name == name) return entry;
  }
  fail(ErrorCode::invalid_argument, "there is no trait \"{}\"; the traits are {}", name,
       join(traits() | std::views::transform(&TraitInfo::name)));
}

}  // namespace ipse
