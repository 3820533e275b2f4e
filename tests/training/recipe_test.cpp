#include "training/recipe.hpp"

#include "pack/shipped.hpp"
#include "support/support.hpp"

namespace ipse::test {
namespace {

using training::Recipe;

class Recipes : public testing::Test {
 protected:
  [[nodiscard]] Recipe parsed(std::string_view text) const {
    return Recipe::load(write_text(scratch_.path() / "recipe.json", text));
  }

  ScratchFolder scratch_;
};

TEST_F(Recipes, EachShippedOneLoadsAndSurvivesWriting) {
  int count = 0;
  for (const shipped::File& file : shipped::files()) {
    if (!file.path.starts_with("recipes/")) continue;
    const std::string written = Recipe::load(fs::path(file.path).stem()).to_json();
    EXPECT_EQ(parsed(written).to_json(), written) << file.path;
    ++count;
  }
  EXPECT_GE(count, 3);
}

TEST_F(Recipes, OneMayChangePartOfItsBase) {
  const Recipe recipe = parsed(
      "\xEF\xBB\xBF// Ours.\r\n"
      R"({"base": "trunks", "epochs": 2,
      "traits": {"voice": null, "face": {"augment": {"blur": 0}}}})");
  EXPECT_EQ(recipe.epochs, 2);
  EXPECT_FALSE(recipe.traits.contains("voice"));
  EXPECT_EQ(recipe.traits.at("face").augment.blur, 0);
  EXPECT_TRUE(recipe.traits.at("face").augment.flip);
}

TEST_F(Recipes, AMistakeIsNamed) {
  for (const auto& [members, words] : std::map<std::string, std::string>{
           {R"("epoch": 2)", "/epoch is not something"},
           {R"("epochs": 2.5)", "/epochs is not a valid value"},
           {R"("epochs": 0)", "epochs must be from 1"},
           {R"("network": "vgg")", "the network must be"},
           {R"("traits": {"retina": {}})", "retina: the trunks have no head"},
           {R"("traits": {"iris": {"augment": {"rotate": 3}}})", "/traits/iris/augment/rotate"},
           {R"("traits": {"iris": {"samples": 1}})", "iris: that loss needs two samples"},
           {R"("traits": {"iris": {"loss": {"alignment": 1}}})", "no local features"},
           {R"("traits": {"voice": {"architecture": "ocnn"}})", "voice: the architecture for its"},
           {R"("adversarial": {"budget": 2})", "budget must be from 0 to 1"},
           {R"("then": [{"base": "trunks"}])", "only trunks has a then"},
           {R"("epochs": )", "not a recipe"}}) {
    const std::string text = R"({"base": "trunks", )" + members + "}";
    EXPECT_THAT([&] { return parsed(text); }, fails(ErrorCode::bad_file, words));
  }
}

TEST_F(Recipes, ADamagedOneIsAnErrorOrWithinItsLimits) {
  const std::string whole = Recipe::load("trunks").to_json();
  Random random(1);
  int errors = 0;
  for (int round = 0; round < 300; ++round) {
    try {
      EXPECT_GE(parsed(as_text(mutated(bytes_of(whole), random))).steps(), 1);
    } catch (const Error&) {
      ++errors;
    }
  }
  EXPECT_GT(errors, 100);
}

}  // namespace
}  // namespace ipse::test
