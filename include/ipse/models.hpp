#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "ipse/export.hpp"
#include "ipse/options.hpp"

namespace ipse {

/// A pretrained model of the catalogue, or one of Ipse's own, which has no `url` and no `file`.
struct ModelInfo {
  std::string name;
  std::string job;
  std::string licence;
  std::string training_data;
  std::string url;
  std::string sha256;
  std::filesystem::path file;  ///< Where it is, or would be put.
  bool present = false;
};

/// Uses `models`. Touches no network.
IPSE_API std::vector<ModelInfo> list_models(const Options& options = {});

/// Downloads the model if it is missing, checks it and prepares it, so that first use is quick
/// and needs no network. Uses `models` and `progress`; honours `HF_ENDPOINT` and proxies.
IPSE_API void fetch_model(std::string_view name, const Options& options = {});

}  // namespace ipse
