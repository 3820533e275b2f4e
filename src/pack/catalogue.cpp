#include "pack/catalogue.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <ranges>

#include "core/fail.hpp"
#include "core/locations.hpp"
#include "core/text.hpp"
#include "pack/shipped.hpp"

namespace ipse {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CatalogueEntry, name, job, licence, training_data, repository,
                                   revision, file, sha256, answer)

std::string CatalogueEntry::url() const {
  std::string hub = environment("HF_ENDPOINT").value_or("https://huggingface.co");
  while (hub.ends_with('/')) {
    hub.pop_back();
  }
  return std::format("{}/{}/resolve/{}/{}", hub, repository, revision, file);
}

const std::vector<CatalogueEntry>& catalogue() {
  static const auto entries = nlohmann::json::parse(shipped::file("catalogue.json").value_or(""))
                                  .get<std::vector<CatalogueEntry>>();
  return entries;
}

const CatalogueEntry& catalogue_entry(std::string_view name) {
  const auto found = std::ranges::find(catalogue(), name, &CatalogueEntry::name);
  if (found == catalogue().end()) {
    fail(ErrorCode::invalid_argument, "there is no model \"{}\"; the models are {}", name,
         join(catalogue() | std::views::transform(&CatalogueEntry::name)));
  }
  return *found;
}

}  // namespace ipse
