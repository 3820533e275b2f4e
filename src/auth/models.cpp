#include "ipse/models.hpp"

#include "modalities/trait.hpp"
#include "pack/model_folder.hpp"

namespace ipse {

std::vector<ModelInfo> list_models(const Options& options) {
  const ModelFolder folder(options);
  std::vector<ModelInfo> models;
  for (const CatalogueEntry& entry : catalogue()) {
    std::error_code ignored;
    models.push_back({.name = entry.name,
                      .job = entry.job,
                      .licence = entry.licence,
                      .training_data = entry.training_data,
                      .url = entry.url(),
                      .sha256 = entry.sha256,
                      .file = folder.file_of(entry),
                      .present = std::filesystem::exists(folder.file_of(entry), ignored)});
  }
  return models;
}

void fetch_model(std::string_view name, const Options& options) {
  const CatalogueEntry& entry = catalogue_entry(name);
  for (const TraitEntry& trait : trait_registry()) {
    for (const ModelRecipe* recipe : trait.models) {
      if (recipe->name == entry.name) std::ignore = ModelFolder(options).load(*recipe);
    }
  }
}

}  // namespace ipse
