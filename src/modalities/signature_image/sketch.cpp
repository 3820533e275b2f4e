#include "modalities/signature_image/sketch.hpp"

#include "modalities/signature_image/directions.hpp"
#include "modalities/signature_image/parameters.hpp"

namespace ipse::signature_image {

using namespace parameters;

Sketch Sketch::of(const Writing& writing, const TrunkNetwork& network) {
  return {.learned = network.run(stacked({writing.lines})),
          .directions = direction_histograms(writing.lines),
          .hinges = writing.hinges,
          .elongation = writing.elongation};
}

SecretBytes Sketch::to_bytes() const {
  ByteWriter writer;
  learned.write_rounded(writer);
  writer.write(elongation);
  writer.raw(bytes_of(directions));
  writer.raw(bytes_of(hinges));
  return writer.bytes();
}

Sketch Sketch::from_bytes(ByteView bytes) {
  constexpr int cells = grid_rows * grid_columns;
  ByteReader reader(bytes, ErrorCode::invalid_argument);
  TrunkFeatures learned = TrunkFeatures::read_rounded(reader, 1, learned_channels, cells);
  const Secret<float> rest = reader.floats();
  constexpr int direction_count = direction_bins * cells;
  constexpr int hinge_count = hinge_bins * hinge_bins;
  if (rest.size() != 1 + direction_count + hinge_count) {
    fail(ErrorCode::invalid_argument, "a signature's template has the wrong size");
  }
  return {std::move(learned), Series::Map(&rest[1], direction_count),
          Series::Map(&rest[1 + direction_count], hinge_count), rest[0]};
}

}  // namespace ipse::signature_image
