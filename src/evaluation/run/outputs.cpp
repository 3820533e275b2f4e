#include "evaluation/run/outputs.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "evaluation/dataset.hpp"
#include "evaluation/report/page.hpp"

namespace ipse {

Outputs::Outputs(const Protocol& protocol, std::span<const Dataset> datasets,
                 std::vector<fs::path> samples)
    : inputs_(std::move(samples)) {
  inputs_.push_back(protocol.labels);
  for (const Dataset& dataset : datasets) {
    inputs_.push_back(source_of(dataset));
    // The page may be passed on, so it names no folders above.
    const fs::path whole = (fs::absolute(dataset.path) / "").lexically_normal().parent_path();
    const bool says_little = whole.filename() == "manifest.csv";
    sources_.push_back((says_little ? whole.parent_path() : whole).filename());
  }
  scores = open(protocol.scores);
  spoof_scores = open(protocol.spoof_scores);
  page_ = open(protocol.report);
}

void Outputs::write_page(const Report& report, std::span<const Curves> curves) const {
  if (!page_) return;
  page_->write(bytes_of(html_page(join(sources_), report, curves)));
  page_->commit();
}

std::unique_ptr<AtomicFile> Outputs::open(const fs::path& path) {
  if (path.empty()) return nullptr;
  std::error_code ignored;
  const auto is_this = [&](const fs::path& input) { return fs::equivalent(input, path, ignored); };
  if (fs::exists(path, ignored) && std::ranges::any_of(inputs_, is_this)) {
    fail(ErrorCode::invalid_argument, "{} is an input, and would be overwritten", path.string());
  }
  if (!opened_.insert(fs::weakly_canonical(fs::absolute(path), ignored)).second && !ignored) {
    fail(ErrorCode::invalid_argument, "the score files and the report need a name each");
  }
  return std::make_unique<AtomicFile>(path, Access::owner);
}

}  // namespace ipse
