#pragma once

#include <cstddef>

/// Lengths are in pixels of a picture whose round field has the diameter `field_side`.
namespace ipse::retina::parameters {

inline constexpr int decode_long_side = 640;
inline constexpr int least_side = 64;
inline constexpr int field_side = 400;
inline constexpr int rim = 8;  // Flare and the aperture's own edge lie within this.

// Vessels
inline constexpr float thin_sigma = 1.3F;
inline constexpr float thick_sigma = 2.4F;
inline constexpr float flow_sigma = 2;
inline constexpr float least_strength = 2;  // In units of what is usual nearby.
inline constexpr float clear_strength = 3.5F;
inline constexpr int spacing = 4;
inline constexpr std::size_t most_points = 960;

// Gate and quality
inline constexpr double least_diameter = 200;  // In the picture's own pixels.
inline constexpr double least_roundness = 0.75;
inline constexpr double most_clutter_a_point = 2e-4;
inline constexpr int fewest_clear_points = 200;
inline constexpr float ample_clear_points = 600;

// Registration
inline constexpr int most_turn_degrees = 24;
inline constexpr int turn_step_degrees = 3;
inline constexpr std::size_t most_voters = 240;
inline constexpr int vote_cell = 8;
inline constexpr std::size_t poses_tried = 2;
inline constexpr float bend_stiffness = 0.6F;
inline constexpr float on_vessel = 1.5F;
inline constexpr float chance = 0.1F;  // The share of a stranger's points that lie on one.

}  // namespace ipse::retina::parameters
