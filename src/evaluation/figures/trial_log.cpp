#include "evaluation/figures/trial_log.hpp"

namespace ipse {
namespace {

constexpr std::size_t trials_a_page = 32768;

}  // namespace

std::uint32_t Numbering::number(std::string_view text) {
  if (const auto found = numbers_.find(text); found != numbers_.end()) return found->second;
  texts_.emplace_back(text);
  return numbers_.emplace(text, texts_.size() - 1).first->second;
}

TrialLog::TrialLog() {
  attacks.number("");
  groups.number("");
}

void TrialLog::add(const Trial& trial) {
  if (size_++ % trials_a_page == 0) pages_.emplace_back();
  Page& page = pages_.back();
  page.scores.push_back(trial.score);
  page.flags.push_back(Flags{trial.kind, trial.matched, trial.accepted});
  if (!page.runs.empty()) {
    Run& run = page.runs.back();
    const bool next_probe =
        trial.reference == run.reference && trial.probe == run.probe + run.length;
    const bool next_reference =
        trial.probe == run.probe && trial.reference == run.reference + run.length;
    if (run.length == 1) run.along_references = next_reference;
    if (run.along_references ? next_reference : next_probe) {
      ++run.length;
      return;
    }
  }
  page.runs.push_back({trial.reference, trial.probe, 1, false});
}

}  // namespace ipse
