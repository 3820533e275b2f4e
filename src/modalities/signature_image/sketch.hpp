#pragma once

#include "modalities/signature_image/writing.hpp"
#include "modalities/trunks.hpp"

namespace ipse::signature_image {

/// All that is kept of one signature. Its picture is not.
struct Sketch {
  TrunkFeatures learned;
  Series directions;
  Series hinges;
  float elongation = 0;

  static Sketch of(const Writing& writing, const TrunkNetwork& network);

  /// docs/formats.md has the layout.
  [[nodiscard]] SecretBytes to_bytes() const;
  static Sketch from_bytes(ByteView bytes);
};

}  // namespace ipse::signature_image
