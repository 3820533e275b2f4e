#include "evaluation/metrics.hpp"

#include <cmath>
#include <numbers>

#include "core/statistics.hpp"
#include "evaluation/figures/sweep.hpp"

namespace ipse {

ErrorCurve::ErrorCurve(std::vector<float> genuine, std::vector<float> impostor)
    : genuine_(std::move(genuine)), impostor_(std::move(impostor)) {
  sort_scores(genuine_);
  sort_scores(impostor_);
}

double ErrorCurve::equal_error_rate() const {
  return sweep({genuine_}, {impostor_}, {}).eer;
}

double ErrorCurve::fnmr_at(double fmr) const {
  return sweep({genuine_}, {impostor_}, {&fmr, 1}).fnmr_at[0];
}

void CostOfLlrs::add(double llr, bool genuine) {
  losses_[genuine ? 1 : 0] += log_loss(std::isnan(llr) ? 0 : llr, genuine);
  ++counts_[genuine ? 1 : 0];
}

double CostOfLlrs::bits() const {
  return (losses_[0] / counts_[0] + losses_[1] / counts_[1]) / (2 * std::numbers::ln2);
}

}  // namespace ipse
