#pragma once

/// Values were tuned on the training sets of docs/models.md. "Light" is a natural logarithm.
namespace ipse::iris::parameters {

inline constexpr int decode_long_side = 1280;
inline constexpr int least_side = 64;
inline constexpr float red_share = 0.8F;  // The rest is green. Melanin hides least in red light.
inline constexpr float log_floor = 22;  // Grey levels added first, so that black is not all noise.

// Search
inline constexpr int search_short_side = 120;
inline constexpr int discs_tried = 6;
inline constexpr float edge_softness = 0.06F;   // The slope of light that counts as half an edge.
inline constexpr float least_dilation = 0.14F;  // The pupil's radius over the iris's.
inline constexpr float most_dilation = 0.76F;
inline constexpr float pupil_slack = 0.2F;  // How far a centre is sought, as a share of the radius.
inline constexpr float limbus_slack = 0.09F;
inline constexpr float limbus_offset_cost = 0.08F;
inline constexpr float dark_weight = 0.4F;
inline constexpr float offset_cost = 8;     // For the squared distance between the two centres.
inline constexpr float sure_merit = 1.75F;  // No other disc is tried after an eye this clear.
inline constexpr float narrow_ring = 0.3F;  // As a share of the iris's radius.
inline constexpr float narrow_cost = 4;

// From here on, lengths are in pixels of a close-up in which the iris has this radius.
inline constexpr float close_radius = 104;
inline constexpr int close_side = 272;

// Boundaries
inline constexpr float pupil_blur = 1.2F;
inline constexpr float limbus_blur = 3;
inline constexpr float pupil_stiffness = 0.02F;
inline constexpr float limbus_stiffness = 0.5F;

// Occlusion
inline constexpr float glint_rise = 0.3F;  // Of white, above the surroundings.
inline constexpr float lid_tolerance =
    0.07F;  // Light, beside this many times the iris's own spread.
inline constexpr float lid_spreads = 2;
inline constexpr float most_lid_tolerance = 0.42F;
inline constexpr float lid_softness = 0.2F;  // The rise in light that counts as half an edge.
inline constexpr float lid_edge_weight = 8;
inline constexpr float least_lid_merit = 64;
inline constexpr float lid_margin = 6;
inline constexpr float lash_drop = 0.3F;  // Light.
inline constexpr float lash_reach = 42;
inline constexpr float most_loudness = 2.5F;  // Times the median.

// Gate and quality
inline constexpr float least_diameter = 70;    // In the picture's own pixels.
inline constexpr double least_likeness = 1.1;  // The pupil's edge, and these, by regression.
inline constexpr double limbus_weight = 0.44;
inline constexpr double visible_weight = 0.46;
inline constexpr double unevenness_cost = 0.5;
inline constexpr double pupil_spread_cost = 0.2;
inline constexpr float large_diameter = 200;  // Few other things this large look like an eye.
inline constexpr double large_bonus = 0.16;
inline constexpr double most_roughness = 0.12;
inline constexpr float least_visible = 0.2F;
inline constexpr float ample_visible = 0.85F;
inline constexpr float least_sharpness = 0.4F;
inline constexpr float ample_sharpness = 0.8F;
inline constexpr float least_texture = 0.002F;

// The code. Lengths are in columns of the sheet, or its rows.
inline constexpr int code_rows = 16;
inline constexpr int code_columns = 256;
inline constexpr float inner_margin = 0.03F;  // This and the next are shares of the ring's width.
inline constexpr float outer_margin = 0.16F;
inline constexpr float shade_sigma = 16;
inline constexpr float contrast_sigma = 8;
inline constexpr float clip_level = 2.5F;
inline constexpr float short_wavelength = 7.5F;
inline constexpr float long_wavelength = 15;
inline constexpr float envelope = 0.4F;  // In wavelengths.
inline constexpr float radial_sigma = 0.7F;
inline constexpr float least_clear = 0.84F;
inline constexpr float fragile_share = 0.15F;

// Matching
inline constexpr int most_shift = 22;  // Columns, so 30 degrees.
inline constexpr int sectors = 8;
inline constexpr int most_slip = 2;
inline constexpr float slip_cost = 0.03F;  // For each column and bit.
inline constexpr int echo_rows = 6;
inline constexpr int echo_columns = 12;
inline constexpr float least_variance = 4;
inline constexpr float overlap_floor = 500;  // Bits.

}  // namespace ipse::iris::parameters
