#pragma once

#include <string_view>

/// Our own network for finding faces, which `ipse train` distils from YuNet.
namespace ipse::face::finder {

inline constexpr std::string_view name = "face-finder";

// For each cell of `stride` pixels it gives these channels.
inline constexpr int stride = 8;
inline constexpr int logit = 0;
inline constexpr int log_size = 1;  ///< In `usual_size`s.
/// x and y from the cell to the face's centre and to each landmark, in sizes of the face.
inline constexpr int offsets = 2;
inline constexpr int channels = offsets + 12;
inline constexpr float usual_size = 48;

}  // namespace ipse::face::finder
