#include "synthetic/writer.hpp"

#include "support/support.hpp"

namespace ipse::test {
namespace {

using synthetic::to_csv;
using synthetic::Writer;

TEST(SyntheticWriter, EverySignatureIsUsableAndDiffersFromTheLast) {
  const Encoder encoder;
  for (int writer = 0; writer < 100; ++writer) {
    EXPECT_TRUE(encoder.encode(signature(writer, 1)).result) << writer;
    EXPECT_NE(to_csv(Writer(writer).sign(1)), to_csv(Writer(writer).sign(2)));
  }
}

TEST(SyntheticWriter, StillWritesTheShippedSamples) {
  EXPECT_EQ(to_csv(Writer(1).sign(1)), read_text(IPSE_SOURCE_FOLDER "/data/alice-1.csv"));
  EXPECT_EQ(to_csv(Writer(1).forge(1)), read_text(IPSE_SOURCE_FOLDER "/data/forger.csv"));
}

}  // namespace
}  // namespace ipse::test
