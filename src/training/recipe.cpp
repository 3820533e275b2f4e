#include "training/recipe.hpp"

#include <nlohmann/json.hpp>

#include <ranges>

#include "core/fail.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "modalities/viewer.hpp"
#include "pack/shipped.hpp"

namespace ipse::training {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Loss, angular_margin, contrastive, distillation,
                                                alignment, softmax)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Augmentation, lighting, rotation, scale, crop,
                                                elastic, cover, blur, flip, restyle, noise, gain,
                                                stretch, pitch, echo, spec_augment)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(TraitRecipe, architecture, input, people, samples,
                                                forgeries, imitations, generated, loss, augment)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(CheckRecipe, batch, imitations, turned_away)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Privacy, utility, reconstruction, floor)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Adversarial, steps, budget, share)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(DpSgd, on, noise, clip, batch, delta)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Recipe, about, network, depth, shared, start_from,
                                                seed, epochs, steps_per_epoch, learning_rate,
                                                weight_decay, validation_share, traits, fusers,
                                                scores, checks, privacy, adversarial, dp_sgd, then)

namespace {

using nlohmann::json;

std::optional<std::string_view> shipped_recipe(const std::string& name) {
  return shipped::file("recipes/" + name + ".json");
}

json parsed(std::string_view text) {
  constexpr int deepest = 8;
  const auto shallow = [](int depth, json::parse_event_t, json&) {
    if (depth > deepest) fail(ErrorCode::bad_file, "it is nested too deeply");
    return true;
  };
  return json::parse(text, shallow, true, /*ignore_comments=*/true);
}

json with_base(json own) {
  if (own.contains("then")) {
    for (json& stage : own["then"]) {
      stage = with_base(stage);
    }
  }
  if (!own.contains("base")) return own;
  const auto base = shipped_recipe(own["base"].get<std::string>());
  if (!base) fail(ErrorCode::bad_file, "its base is not a shipped recipe");
  own.erase("base");
  json merged = with_base(parsed(*base));
  merged.merge_patch(own);
  return merged;
}

/// A misspelt key, or a fraction where a count belongs, would otherwise pass unseen.
void check_understood(const json& given, const json& understood) {
  for (const json& change : json::diff(understood, given)) {
    if (change["op"] == "remove") continue;
    fail(ErrorCode::bad_file, "{} is {}", change["path"].get<std::string>(),
         change["op"] == "add" ? "not something that a recipe has" : "not a valid value");
  }
}

}  // namespace

Recipe Recipe::load(const std::string& name_or_path) {
  return naming("the recipe " + name_or_path, [&] {
    try {
      const auto text = shipped_recipe(name_or_path);
      const json given =
          with_base(text ? parsed(*text) : parsed(as_text(read_file(name_or_path, megabyte))));
      auto recipe = given.get<Recipe>();
      check_understood(given, recipe);
      if (recipe.dp_sgd.on) recipe.use_dp_sgd();
      recipe.check();
      return recipe;
    } catch (const json::exception& error) {
      fail(ErrorCode::bad_file, "not a recipe: {:.200}", error.what());
    }
  });
}

void Recipe::use_dp_sgd() {
  dp_sgd.on = true;
  for (TraitRecipe& trait : traits | std::views::values) {
    trait.loss = {.distillation = trait.loss.distillation,
                  .softmax = trait.loss.softmax + trait.loss.within_batch()};
  }
}

const Viewer& Recipe::viewer_of(const std::string& trait) const {
  const Viewer* usual = trait_entry(trait).viewer;
  if (usual == nullptr) fail(ErrorCode::bad_file, "the trunks have no head for this trait");
  const std::string& input = traits.at(trait).input;
  if (const Viewer* found = usual->find(&Viewer::name, input)) return *found;
  const std::string others = join(usual->others | std::views::transform(&Viewer::name));
  fail(ErrorCode::bad_file, "it has no input \"{}\"; beside the usual one it has {}", input,
       others.empty() ? "none" : others);
}

std::map<std::string, double> Loss::by_name() const {
  return json(*this);
}

std::map<std::string, double> Augmentation::by_name() const {
  json amounts = *this;
  amounts.erase("flip");
  return amounts;
}

std::string Recipe::to_json() const {
  return json(*this).dump(2);
}

}  // namespace ipse::training
