#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "evaluation/figures/trial_log.hpp"

namespace ipse {

/// A public benchmark's list of trials, by the names that it gives to samples and speakers.
struct TrialList {
  enum class Form : std::uint8_t {
    lfw,
    voxceleb,
    kaldi,
    asvspoof_trials,
    asvspoof_samples,  ///< For countermeasures: each sample, with its speaker as the reference.
  };
  struct Line {
    std::uint32_t reference = 0;  ///< A name, as is the probe.
    std::uint32_t probe = 0;
    std::uint32_t attack = 0;  ///< 0 is none.
    TrialKind kind = TrialKind::genuine;
    std::size_t number = 0;  ///< In the file.
  };

  Form form = Form::voxceleb;
  std::size_t folds = 0;
  Numbering names{};
  Numbering attacks{};
  std::vector<Line> lines{};
};

/// Whether most of the first rows are trials of one form.
bool is_trial_list(std::string_view text);

/// Throws, naming the line, for a row that is not a trial of that form.
TrialList read_trial_list(std::string_view text);

}  // namespace ipse
