#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace ipse {

/// A pretrained model, as models/catalogue.json describes it.
struct CatalogueEntry {
  std::string name;
  std::string job;
  std::string licence;
  std::string training_data;
  std::string repository;
  std::string revision;
  std::string file;
  std::string sha256;
  std::vector<float> answer;  ///< The start of what it gives for its `test_pattern`.

  /// On the hub that `HF_ENDPOINT` names, or huggingface.co.
  [[nodiscard]] std::string url() const;
};

const std::vector<CatalogueEntry>& catalogue();

/// Throws if there is no such model.
const CatalogueEntry& catalogue_entry(std::string_view name);

}  // namespace ipse
