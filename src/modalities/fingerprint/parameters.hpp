#pragma once

#include <cstddef>

/// Lengths are in pixels at 500 dpi. Values were tuned on the training sets of docs/models.md.
namespace ipse::fingerprint::parameters {

// Resolution
inline constexpr double working_dpi = 500;
inline constexpr float usual_period = 9.2F;
inline constexpr float least_period = 5.5F;  // Over a whole print, from a child's to a large thumb.
inline constexpr float most_period = 13.5F;
inline constexpr float least_usual_period = 7;
inline constexpr float most_usual_period = 11;
inline constexpr double least_peak_share = 0.4;   // Of the strongest band, for a band to be ridges.
inline constexpr float same_scale_ratio = 1.06F;  // Of two periods, where a resolution was guessed.

// Segmentation
inline constexpr int least_side = 64;
inline constexpr int largest_side = 1024;  // 52 mm; a rolled thumb has 41.
inline constexpr int block = 4;            // The side of a cell of the smooth fields.
inline constexpr float fine_sigma = 0.9F;
inline constexpr float coarse_sigma = 2.7F;
inline constexpr float contrast_sigma = 6;
inline constexpr float contrast_floor = 0.05F;  // This and the next are shares of the print's own.
inline constexpr float least_relative_contrast = 0.09F;
inline constexpr float least_contrast = 0.4F;  // Grey levels; below lie only the steps of rounding.
inline constexpr float least_clarity = 0.28F;
inline constexpr float mask_sigma = 8;

// Orientation
inline constexpr float near_sigma = 7;
inline constexpr float far_sigma = 18;
inline constexpr float sure_coherence = 0.5F;
inline constexpr float far_weight = 0.23F;  // Where the near view is sure.

// Enhancement
inline constexpr float across_sigma = 0.38F;  // In periods.
inline constexpr float along_sigma = 5;
inline constexpr float period_sigma = 11;
inline constexpr float clarity_sigma = 6;
inline constexpr float clear_low = 0.15F;  // The clarities that have quality 0 and 1.
inline constexpr float clear_high = 0.7F;

// Minutiae
inline constexpr std::size_t most_minutiae = 128;
inline constexpr float least_border = 2;  // Quality grows from this far inside the print,
inline constexpr float border_full = 16;  // up to this far.
inline constexpr float crowd_sigma = 10;
inline constexpr float least_minutia_quality = 0.12F;

// Gate and quality. Areas are square millimetres of clear ridges.
inline constexpr float least_regularity = 0.56F;
inline constexpr double least_solidity = 0.3;
inline constexpr double least_ridge_share = 0.17;  // With this area or more; more with less.
inline constexpr double convincing_area = 100;
inline constexpr float least_area = 30;
inline constexpr float ample_area = 180;
inline constexpr std::size_t fewest_minutiae = 9;
inline constexpr float ample_minutiae = 40;
inline constexpr float record_quality = 0.5F;  // At best: a record has no ridges to compare.

// Records
inline constexpr float usual_record_quality = 0.4F;
inline constexpr float guess_reach = 70;
inline constexpr float guess_quality = 0.8F;

// Cylinders
inline constexpr float cylinder_radius = 75;
inline constexpr float splat_sigma = 11.7F;
inline constexpr float splat_growth = 0.05F;  // For each pixel from the centre.
inline constexpr float flow_radius = 70;
inline constexpr float period_gain = 5;
inline constexpr float period_weight = 0.4F;

// Consolidation
inline constexpr std::size_t most_candidates = 48;
inline constexpr float rigid_slack = 10.4F;
inline constexpr float rigid_strain = 0.16F;
inline constexpr float turn_cos = 0.8F;
inline constexpr int relax_rounds = 3;
inline constexpr float own_support = 0.1F;
inline constexpr float least_support = 0.3F;  // Of the best in its group.
inline constexpr std::size_t groups_tried = 2;
inline constexpr float overlap_cost = 0.4F;

// Warp and pairing
inline constexpr float warp_reach = 40;
inline constexpr float turn_lever = 39;  // A pair's own turn counts as two places this far apart.
inline constexpr float pair_slack = 12;
inline constexpr float across_gain = 1.5F;  // A minutia slides along its ridge more than across.
inline constexpr float pair_cos = 0.885F;
inline constexpr float flow_cos = 0.9F;

// The weights of `Agreement`, by logistic regression
inline constexpr float matched_weight = 1.56F;
inline constexpr float unmatched_weight = -0.81F;
inline constexpr float record_unmatched_weight = -0.55F;  // Other makers report more false ones.
inline constexpr float overlap_weight = 0.3F;
inline constexpr float crossing_weight = -0.16F;
inline constexpr float links_weight = -0.21F;
inline constexpr float in_step_weight = 0.24F;
inline constexpr float most_ridges_a_pair = 3;
inline constexpr float least_score = -10;

}  // namespace ipse::fingerprint::parameters
