#pragma once

#include "modalities/trunks.hpp"

namespace ipse::signature_pen {

inline constexpr std::string_view warping_id = "pen-warping-1";
inline constexpr std::string_view learned_warping_method = "pen-warping-2";

/// Keeps a `Signature` as it is, and compares by warping its time functions.
std::unique_ptr<TraitEncoder> make_warping_encoder();

/// The same, and as DsDTW does (Jiang and others, 2022), of a recurrent network's features too.
std::unique_ptr<TraitEncoder> make_learned_warping_encoder(TrunkNetwork network);

}  // namespace ipse::signature_pen
