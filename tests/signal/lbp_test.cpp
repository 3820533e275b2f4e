#include "signal/lbp.hpp"

#include "support/support.hpp"

namespace ipse::test {
namespace {

TEST(Lbp, EachSquaresSharesAddUpAndIgnoreTheLight) {
  Plane picture(16, 24);
  cv::RNG(1).fill(picture, cv::RNG::UNIFORM, 0, 1);
  const std::vector<Plane> histograms = lbp_histograms(picture, 4);
  const std::vector<Plane> brighter = lbp_histograms(square_root(picture), 4);
  Plane total = Plane::zeros(4, 6);
  for (int bin = 0; bin < lbp_bins; ++bin) {
    EXPECT_EQ(cv::norm(histograms[bin], brighter[bin]), 0);
    total += histograms[bin];
  }
  EXPECT_EQ(cv::norm(total - 1), 0);
}

TEST(Lbp, APeakAFlatAndASaddleFallInTheirOwnBins) {
  const auto share = [](const Plane& picture, int bin) {
    return lbp_histograms(picture, 1)[bin](1, 1);
  };
  EXPECT_EQ(share(Plane({3, 3}, {0, 0, 0, 0, 1, 0, 0, 0, 0}), 0), 1);
  EXPECT_EQ(share(Plane::ones(3, 3), lbp_bins - 2), 1);
  EXPECT_EQ(share(Plane({3, 3}, {0, 2, 0, 0, 1, 0, 0, 2, 0}), lbp_bins - 1), 1);
}

}  // namespace
}  // namespace ipse::test
