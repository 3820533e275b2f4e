#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "auth/engine.hpp"
#include "core/files.hpp"
#include "evaluation/dataset.hpp"

namespace ipse {

/// What the spoof checks make of each sample, and how often attacks get through the whole system.
class SpoofTally {
 public:
  void add_samples(const Engine& engine, std::span<const Entry> entries,
                   std::span<const std::optional<Template>> templates);
  /// Of an attack on its target.
  void add_trial(const std::string& modality, const std::string& attack, bool accepted);

  void write_scores(AtomicFile& file) const;
  [[nodiscard]] std::vector<SpoofFigures> figures() const;

 private:
  struct Assessed {
    std::string key;
    std::string modality;
    std::string label;
    std::optional<double> probability;
  };
  using Kind = std::pair<std::string, std::string>;  ///< A modality and a label.

  /// Each sample, and an attack again if its modality has several kinds.
  [[nodiscard]] std::vector<std::pair<Kind, std::optional<double>>> with_attacks_pooled() const;

  std::vector<Assessed> samples_;
  std::map<Kind, std::pair<std::size_t, std::size_t>> trials_;  ///< All, and those accepted.
};

}  // namespace ipse
