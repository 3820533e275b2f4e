#pragma once

#include <memory>
#include <set>
#include <span>
#include <vector>

#include "core/files.hpp"
#include "evaluation/figures/curves.hpp"
#include "ipse/evaluation.hpp"

namespace ipse {

/// The files of one run. They are opened before the work, so that a bad path costs no time.
class Outputs {
 public:
  /// Throws if one would overwrite a data set, a sample or the labels.
  Outputs(const Protocol& protocol, std::span<const Dataset> datasets,
          std::vector<fs::path> samples);

  /// If the protocol asks for one.
  void write_page(const Report& report, std::span<const Curves> curves) const;

  std::unique_ptr<AtomicFile> scores;
  std::unique_ptr<AtomicFile> spoof_scores;

 private:
  std::unique_ptr<AtomicFile> open(const fs::path& path);

  std::vector<fs::path> inputs_;
  std::vector<std::string> sources_;
  std::set<fs::path> opened_;
  std::unique_ptr<AtomicFile> page_;
};

}  // namespace ipse
