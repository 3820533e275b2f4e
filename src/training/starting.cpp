#include "training/starting.hpp"

#include <ranges>

#include "pack/networks.hpp"

namespace ipse::training {

void start_trait_from(const Pack& pack, const std::string& trait, const Viewer& viewer,
                      double least_share, Learner& learner) {
  const auto named = pack.encoder_of_trait.find(trait);
  const std::string encoder = named == pack.encoder_of_trait.end() ? "" : named->second;
  const auto tuning = pack.encoders.find(encoder);
  const bool transformed = tuning != pack.encoders.end() && !tuning->second.base.empty();
  const EncoderId id(transformed ? tuning->second.base : encoder);
  if (id.network.empty()) {
    fail(ErrorCode::model, "the pack has no network of Ipse's own for {}", trait);
  }
  learner.start_from(read_network(id.network, pack.folder));
  const bool same_input = id.method == viewer.method || id.method == viewer.pair;
  if (!same_input || learner.share_known(Head::of(trait, viewer)) < least_share) {
    fail(ErrorCode::model,
         "the pack's {} network has another input or architecture than the recipe's", trait);
  }
}

void start_from(const Recipe& recipe, const std::vector<std::string>& traits, Learner& learner) {
  constexpr double least_share = 0.3;  // A deeper network, or a trunk each, begins with some noise.
  if (recipe.start_from.empty()) return;
  const Pack pack = Pack::load(recipe.start_from);
  naming(recipe.start_from, [&] {
    for (const std::string& trait : traits) {
      start_trait_from(pack, trait, recipe.viewer_of(trait), least_share, learner);
    }
  });
  for (const std::string& job : recipe.checks | std::views::keys) {
    const auto detector = pack.detectors.find(job);
    if (detector != pack.detectors.end()) {
      learner.start_from(read_network(detector->second.network, pack.folder));
    }
  }
}

}  // namespace ipse::training
