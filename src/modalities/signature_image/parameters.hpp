#pragma once

#include <array>

/// Chosen on training writers. They are part of the encoder's id.
namespace ipse::signature_image::parameters {

// Finding the ink
inline constexpr int least_side = 24;
inline constexpr int page_side = 1000;         // A larger picture is first looked at in this size.
inline constexpr int ink_side = 640;           // The ink is then scaled to about this size.
inline constexpr double widest_pen = 0.04;     // Of the picture's long side.
inline constexpr double least_darkness = 0.1;  // Of the paper's brightness.
inline constexpr double faint_share = 0.3;     // Of the threshold, for ink joined to darker ink.
inline constexpr double edge_share = 0.45;

// Tidying
inline constexpr float most_rule_degrees = 12;
inline constexpr double rule_cover = 0.95;  // Of the ink's width.
inline constexpr int most_rules = 24;
inline constexpr double speck_share = 0.02;  // Of the ink's length.
inline constexpr double speck_gap = 0.06;    // This and the next are shares of the ink's extent.
inline constexpr double word_gap = 0.9;

// The gate
inline constexpr double least_extent = 80;      // In the picture's own pixels.
inline constexpr double least_breadth = 0.035;  // Across the ink's main axis, over along it.
inline constexpr double fewest_crossings = 4;
inline constexpr double most_winding = 55;  // The ink's length, in deviations along that axis.
inline constexpr double most_unevenness = 0.12;
inline constexpr double ample_extent = 240;

// The view
inline constexpr int view_rows = 96;
inline constexpr int view_columns = 192;
inline constexpr float reach_along = 2.15F;  // Deviations from the middle to the edge.
inline constexpr float reach_across = 2.9F;
inline constexpr int learned_channels = 32;
inline constexpr int grid_rows = 8;  // Of the network's local features, and of the histograms.
inline constexpr int grid_columns = 16;
inline constexpr int direction_bins = 8;
inline constexpr float bin_reach = 1.5F;
inline constexpr float pooling_sigma = 0.55F;  // Cells.
inline constexpr int hinge_bins = 24;
inline constexpr float hinge_leg = 0.08F;  // In deviations of the ink.

// The score, fitted by logistic regression on writers that the shipped network was not trained on.
// Each list follows `Differences`.
inline constexpr std::array difference_floors{0.01F, 0.01F, 0.01F, 0.01F, 0.01F, 0.01F, 0.11F};
inline constexpr std::array difference_weights{2.25F, 2.17F, 1.19F, 0.65F, 2.17F, 2.69F, 0.55F};
inline constexpr std::array spread_weights{2.12F, 1.49F, 0.0F, 0.0F, 1.72F, 1.07F, 0.0F};
inline constexpr float spread_offset = 17.27F;  // The allowance is 0 for the median writer.
/// Either way, so that near copies are no trap for their owner, and sloppy references no opening
/// for a forger.
inline constexpr float most_allowance = 3;

}  // namespace ipse::signature_image::parameters
