// What a recipe may ask for.

#include <algorithm>
#include <array>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "modalities/face/finder_channels.hpp"
#include "modalities/spoof_check.hpp"
#include "modalities/viewer.hpp"
#include "pack/fuser_model.hpp"
#include "training/recipe.hpp"

namespace ipse::training {
namespace {

void within(std::string_view name, double value, double low, double high) {
  if (value < low || value > high) {
    fail(ErrorCode::bad_file, "{} must be from {} to {}, not {}", name, low, high, value);
  }
}

void check_architecture(const std::string& architecture, const Viewer& viewer) {
  using namespace architectures;
  std::vector fitting{viewer.kind == Viewer::Kind::waveform ? p1dwcbinet : trunks};
  if (viewer.kind == Viewer::Kind::picture && viewer.local_size == 0) {
    fitting.insert(fitting.end(), {ocnn, resnet, qresnet});
  }
  if (!std::ranges::contains(fitting, architecture)) {
    fail(ErrorCode::bad_file, "the architecture for its input must be one of {}, not \"{}\"",
         join(fitting), architecture);
  }
}

void check_trait(const TraitRecipe& recipe, const Viewer& viewer) {
  check_architecture(recipe.architecture, viewer);
  within("people", recipe.people, 2, 1024);
  within("samples", recipe.samples, 1, 16);
  within("forgeries", recipe.forgeries, 0, 16);
  within("imitations", recipe.imitations, 0, 1);
  within("generated", recipe.generated, 0, 1e6);
  for (const auto& [name, amount] : recipe.augment.by_name()) {
    within(name, amount, 0, name == "rotation" ? 180 : 1);
  }
  const Loss& loss = recipe.loss;
  for (const auto& [name, weight] : loss.by_name()) {
    within(name, weight, 0, 100);
  }
  if (loss.within_batch() + loss.distillation + loss.softmax == 0) {
    fail(ErrorCode::bad_file, "it has no loss");
  }
  if (loss.within_batch() > 0 && recipe.samples < 2) {
    fail(ErrorCode::bad_file, "that loss needs two samples or more of each person");
  }
  if (loss.alignment > 0 && viewer.local_size == 0) {
    fail(ErrorCode::bad_file, "its head has no local features to align");
  }
}

void check_fusers(const std::vector<std::string>& names, bool scores) {
  constexpr std::array known{fusers::gbm, fusers::weighted, fusers::projection,
                             fusers::transformer};
  if (names.empty()) fail(ErrorCode::bad_file, "it names no fuser");
  for (const std::string& name : names) {
    if (!std::ranges::contains(known, name)) {
      fail(ErrorCode::bad_file, "there is no fuser \"{}\" to train; there are {}", name,
           join(known));
    }
    if (name == fusers::weighted && !scores) fail(ErrorCode::bad_file, "weighted needs the scores");
  }
}

void check_hardening(const Recipe& recipe) {
  const auto& [steps, budget, share] = recipe.adversarial;
  within("steps", steps, 0, 100);
  within("budget", budget, 0, 1);
  within("share", share, 0, 1);
  const bool sees_samples = recipe.network == heads_network || recipe.network == spoof_network ||
                            recipe.network == face::finder::name;
  if (steps > 0 && !sees_samples) {
    fail(ErrorCode::bad_file, "adversarial training is for networks that see samples, not for {}",
         recipe.network);
  }
  const auto& [on, noise, clip, batch, delta] = recipe.dp_sgd;
  within("noise", noise, 0.1, 100);
  within("clip", clip, 1e-6, 1000);
  within("batch", batch, 1, 4096);
  within("delta", delta, 1e-15, 0.1);
  if (on && recipe.network != heads_network) {
    fail(ErrorCode::bad_file, "DP-SGD is for the networks that tell people apart, not for {}",
         recipe.network);
  }
  for (const auto& [trait, own] : recipe.traits) {
    if (on && own.loss.within_batch() > 0) {
      fail(ErrorCode::bad_file, "{}: DP-SGD needs a loss of each example alone", trait);
    }
  }
}

void check_stages(const Recipe& recipe) {
  for (const Recipe& stage : recipe.then) {
    if (recipe.network != heads_network || !stage.then.empty() || stage.network == heads_network ||
        stage.network == face::finder::name) {
      fail(ErrorCode::bad_file, "only trunks has a then, of transform, fusion, spoof and trust");
    }
    naming("then", [&] { stage.check(); });
  }
}

}  // namespace

void Recipe::check() const {
  constexpr std::array<std::string_view, 6> networks{heads_network,  face::finder::name,
                                                     fusion_network, spoof_network,
                                                     trust_network,  transform_network};
  if (!std::ranges::contains(networks, network)) {
    fail(ErrorCode::bad_file, "the network must be one of {}", join(networks));
  }
  for (const auto& [job, own] : checks) {
    std::ignore = check_of_job(job);
    within("batch", own.batch, 2, 4096);
    within("imitations", own.imitations, 0, 1);
    within("turned_away", own.turned_away, 0, 0.5);
  }
  if (network == fusion_network) check_fusers(fusers, scores);
  within("utility", privacy.utility, 0, 1000);
  within("reconstruction", privacy.reconstruction, 0, 1000);
  within("floor", privacy.floor, 0, 2);
  within("depth", depth, 1, 8);
  within("epochs", epochs, 1, 10'000);
  within("steps_per_epoch", steps_per_epoch, 1, 100'000);
  within("learning_rate", learning_rate, 0, 1);
  within("weight_decay", weight_decay, 0, 1);
  within("validation_share", validation_share, 0, 0.5);
  if (network == heads_network && traits.empty()) fail(ErrorCode::bad_file, "it names no trait");
  for (const auto& trait : traits) {
    naming(trait.first, [&] { check_trait(trait.second, viewer_of(trait.first)); });
  }
  check_hardening(*this);
  check_stages(*this);
}

}  // namespace ipse::training
