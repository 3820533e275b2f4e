#pragma once

#include <array>

/// Chosen on training writers. They are part of the encoder's id.
namespace ipse::signature_pen::parameters {

inline constexpr int points = 200;  // Every signature is resampled to this many, evenly in time.

// A gap longer than both of these is a lift of the pen, whether or not the file marks it.
inline constexpr double lift_seconds = 0.06;
inline constexpr double lift_steps = 4;
inline constexpr double lift_becomes_seconds = 0.015;

inline constexpr int fewest_points = 12;
inline constexpr double most_jitter = 1.2;     // Random points give 1.7.
inline constexpr double least_breadth = 0.04;  // Across the ink's main axis, over along it.
inline constexpr int fewest_turns = 4;
inline constexpr float turn_depth = 0.1F;  // In deviations of the ink.

inline constexpr float smoothing = 0.7F;  // Points.
inline constexpr float hold_penalty = 0.2F;
inline constexpr int warping_band = 70;
inline constexpr int learned_channels = 16;

inline constexpr float quality_of_shape = 0.3F;
inline constexpr float quality_of_time = 0.3F;
inline constexpr float quality_of_pressure = 0.4F;

/// Weights of logarithms, fitted by logistic regression of genuine signatures against skilled
/// forgeries, with five references, on the training writers of SVC2004.
struct Weights {
  std::array<float, 4> differences;
  float slowness;
  float offset;
  /// A writer whose references vary gets an allowance. It is 0 for the median writer.
  std::array<float, 4> spread;
  float spread_offset;
};

inline constexpr Weights full_weights{.differences = {3.69F, 3.65F, 3.96F, 2.66F},
                                      .slowness = 1.26F,
                                      .offset = -18.94F,
                                      .spread = {1.72F, 1.97F, 1.89F, 3.1F},
                                      .spread_offset = 12.83F};
inline constexpr Weights pressureless_weights{.differences = {4.27F, 3.61F, 4.44F, 0},
                                              .slowness = 1.29F,
                                              .offset = -20.67F,
                                              .spread = {2.06F, 2.5F, 2.58F, 0},
                                              .spread_offset = 12.46F};
// With a network, the score is a share of the above, and these. They were fitted likewise, on
// writers that the shipped network was not trained on.
inline constexpr float plain_share = 0.86F;
inline constexpr float embedding_weight = 3;
inline constexpr Weights learned_weights{.differences = {3.3F, 3.3F, 3.3F, 0},
                                         .slowness = 0,
                                         .offset = -22,
                                         .spread = {1.15F, 1.15F, 1.15F, 0},
                                         .spread_offset = 7.6F};
// Halfway from writers to strangers, in the mean logarithm of the learned differences. Beyond it,
// each unit costs this much more.
inline constexpr float stranger_distance = -1.8F;
inline constexpr float stranger_slope = 12;
inline constexpr float difference_floor = 0.05F;
inline constexpr float unknown_slowness = 0.1F;
/// Either way, so that near copies of one signature are no trap for their owner, and sloppy
/// references no opening for a forger.
inline constexpr float most_allowance = 3;

}  // namespace ipse::signature_pen::parameters
