#include "evaluation/figures/resampling.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "core/statistics.hpp"

namespace ipse {
namespace {

constexpr std::size_t draws_of_people = 400;
constexpr double errors_for_a_firm_rate = 30;  // Doddington's rule: within 30%, nine times in ten.

}  // namespace

Resamples::Resamples(std::size_t people, unsigned threads)
    : threads_(threads), each_once_(people, 1), draws_(draws_of_people) {
  parallel_for(draws_.size(), threads, [&](std::size_t k) {
    Random random(Random(k).bits());
    draws_[k].resize(people);
    for (std::size_t drawn = 0; drawn < people; ++drawn) {
      ++draws_[k][random.index(people)];
    }
  });
}

Measure with_values(Measure measure, double value, std::vector<double> resampled) {
  if (std::isnan(value)) return measure;
  measure.value = value;
  std::erase_if(resampled, [](double one) { return std::isnan(one); });
  if (resampled.size() >= draws_of_people / 2) {
    measure.interval = {std::min(value, quantile(resampled, 0.0225)),
                        std::max(value, quantile(resampled, 0.975))};
  }
  return measure;
}

Measure as_error_rate(Measure measure) {
  if (!measure.value) return measure;
  const auto trials = static_cast<double>(measure.trials);
  measure.rough = measure.rough || *measure.value * trials < errors_for_a_firm_rate - 0.5;
  if (measure.interval && *measure.value == 0) {
    measure.interval->high = std::clamp(3 / trials, measure.interval->high, 1.0);
  }
  return measure;
}

void MeanByPerson::add(std::uint32_t person, double value) {
  Sum& sum = sums_[person];
  sum.total += value;
  ++sum.count;
}

Measure MeanByPerson::measure(Measure named, const Resamples& resamples) const {
  const std::vector<std::pair<std::uint32_t, Sum>> sums(sums_.begin(), sums_.end());
  const auto mean = [&](Weights weights) {
    double total = 0;
    double count = 0;
    for (const auto& [person, sum] : sums) {
      total += weights[person] * sum.total;
      count += static_cast<double>(weights[person] * sum.count);
    }
    return total / count;
  };
  for (const auto& [person, sum] : sums) {
    named.trials += sum.count;
  }
  return with_values(std::move(named), mean(resamples.each_once()),
                     resamples.of_each(sums.size(), mean));
}

}  // namespace ipse
