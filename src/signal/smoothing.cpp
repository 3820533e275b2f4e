#include "signal/smoothing.hpp"

#include <cmath>

namespace ipse {
namespace {

Series padded(const Series& values, Eigen::Index margin) {
  Series result(values.size() + 2 * margin);
  result << Series::Constant(margin, values[0]), values,
      Series::Constant(margin, values[values.size() - 1]);
  return result;
}

}  // namespace

Series smoothed(const Series& values, float sigma) {
  const float reach = std::ceil(3 * sigma);
  const auto margin = static_cast<Eigen::Index>(reach);
  Series kernel =
      (-0.5F * (Series::LinSpaced(2 * margin + 1, -reach, reach) / sigma).square()).exp();
  kernel /= kernel.sum();
  const Series source = padded(values, margin);
  Series result = Series::Zero(values.size());
  for (Eigen::Index k = 0; k < kernel.size(); ++k) {
    result += kernel[k] * source.segment(k, values.size());
  }
  return result;
}

Series derivative(const Series& values) {
  const Series source = padded(values, 1);
  return (source.tail(values.size()) - source.head(values.size())) / 2;
}

float deviation(const Series& values) {
  return std::sqrt((values - values.mean()).square().mean());
}

Series standardised(const Series& values) {
  return (values - values.mean()) / (deviation(values) + 1e-6F);
}

}  // namespace ipse
