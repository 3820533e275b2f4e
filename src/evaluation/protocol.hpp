#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "evaluation/dataset.hpp"

namespace ipse {

/// What a person offers at one time: the index of one entry for each trait, in order of trait.
using Presentation = std::vector<std::size_t>;

/// The trials of one modality, or of several fused.
struct TrialPlan {
  struct Enrolled {
    std::vector<Presentation> presentations;
    /// It meets the genuine probes from this one on, so that a pair is tried only one way round.
    std::size_t first_probe = 0;
    std::vector<std::uint32_t> listed{};  ///< In a list, the probes that it meets.
  };

  std::string modality;
  std::vector<std::string> traits;
  std::vector<Enrolled> enrolled{};
  std::vector<Presentation> probes{};  ///< An attack among them meets only its target.
  bool is_list = false;
  std::size_t folds = 0;  ///< If not 0, a list is in this many equal folds.
};

/// A plan for each modality, then one for each mix of traits that presentations have.
std::vector<TrialPlan> plan_trials(std::span<const Entry> entries, std::size_t references);

/// The same for what `close_set` gave. A fused enrolment has each trait's own references.
std::vector<TrialPlan> plan_closed_set(std::span<const Entry> entries);

bool is_trial(std::span<const Entry> entries, const TrialPlan::Enrolled& enrolled,
              const Presentation& probe, std::size_t probe_index, bool cross_session);

}  // namespace ipse
