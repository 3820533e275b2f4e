#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ipse/score_fusion.hpp"

namespace ipse {

/// Several systems' scores, trial by trial.
struct ScoreTable {
  /// A reference or a probe, as the first file to have it spells it.
  struct Side {
    std::string subject;
    std::string key;
  };
  struct Trial {
    std::uint32_t reference = 0;
    std::uint32_t probe = 0;
    std::optional<bool> genuine{};
    std::string attack{};
  };
  struct System {
    std::string name;
    // For each trial.
    std::vector<float> scores{};  ///< Not a number, where it has none.
    std::vector<float> qualities{};
  };

  std::vector<Side> sides;
  std::vector<Trial> trials;
  std::vector<System> systems;
};

/// Each file is a system, or one for each modality in it but "fused". Trials are matched by their
/// subjects and keys, less a key's extension and the folders that all of a system's keys start
/// with.
ScoreTable read_score_files(const ScoreFiles& files);

/// The 2 of "take.2" is part of a name, and stays.
std::string_view without_extension(std::string_view key);

inline constexpr std::string_view score_columns =
    "bio_ref_subject_id,probe_subject_id,bio_ref_key,probe_key,probe_attack_type,modality,score,"
    "fmr";

/// Appends a score and its false match rate, with a comma between. The score reads back exactly.
void append_score(std::string& csv, float score, double fmr);

}  // namespace ipse
