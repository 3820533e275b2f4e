#include "evaluation/figures/sweep.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <optional>

#include "core/parallel.hpp"

namespace ipse {
namespace {

constexpr std::size_t half_words = 1U << 16U;
constexpr std::uint32_t sign_bit = 1U << 31U;
constexpr double slack = 1e-9;  // So that 1% of 100 is one trial, whatever the rounding.

/// Bits that sort as the numbers do.
std::uint32_t ordered_bits(float score) {
  const auto bits = std::bit_cast<std::uint32_t>(score);
  return (bits & sign_bit) != 0 ? ~bits : bits | sign_bit;
}

float from_ordered_bits(std::uint32_t bits) {
  return std::bit_cast<float>((bits & sign_bit) != 0 ? bits ^ sign_bit : ~bits);
}

void sort_halves(std::span<std::uint16_t> halves) {
  if (halves.size() < half_words / 16) {
    std::ranges::sort(halves);
    return;
  }
  std::vector<std::size_t> counts(half_words);
  for (const std::uint16_t half : halves) {
    ++counts[half];
  }
  auto next = halves.begin();
  for (std::size_t half = 0; half < half_words; ++half) {
    next = std::fill_n(next, counts[half], half);
  }
}

/// Trials of both kinds that a threshold lets in together.
struct Step {
  double genuine = 0;
  double impostor = 0;
};

/// Hands out the weight of a list of scores, from the highest down.
class Descent {
 public:
  explicit Descent(const SortedScores& sorted) : sorted_(sorted), left_(sorted.scores.size()) {}

  [[nodiscard]] double total() const {
    const auto& [scores, weights] = sorted_;
    return weights.empty() ? static_cast<double>(scores.size())
                           : std::accumulate(weights.begin(), weights.end(), 0.0);
  }
  [[nodiscard]] float highest() const { return left_ > 0 ? sorted_.scores[left_ - 1] : no_score; }

  double take_above(float score) {
    return take([&](float next) { return next > score; });
  }
  double take_from(float score) {
    return take([&](float next) { return next >= score; });
  }

 private:
  double take(auto wanted) {
    double weight = 0;
    for (; left_ > 0 && wanted(sorted_.scores[left_ - 1]); --left_) {
      weight += sorted_.weights.empty() ? 1 : sorted_.weights[left_ - 1];
    }
    return weight;
  }

  SortedScores sorted_;
  std::size_t left_;
};

class Sweeper {
 public:
  Sweeper(Step all, std::span<const double> rates, double prior)
      : all_(all), rates_(rates), prior_(prior), fnmr_at_(rates.size(), 1), cost_(prior) {}

  void lower_threshold(Step step) {
    if (step.genuine + step.impostor == 0) return;
    const double fnmr_before = fnmr();
    const double lead_before = fnmr() - fmr();
    add_areas(step);
    if (const double lead = fnmr() - fmr(); !eer_ && lead <= 0) {
      eer_ = std::lerp(fnmr_before, fnmr(), lead_before / (lead_before - lead));
    }
    for (std::size_t k = 0; k < rates_.size(); ++k) {
      if (in_.impostor <= rates_[k] * all_.impostor + slack) fnmr_at_[k] = fnmr();
    }
    cost_ = std::min(cost_, prior_ * fnmr() + (1 - prior_) * fmr());
    // Pools adjacent violators, which leaves the sides of the ROC's convex hull.
    while (!hull_.empty() &&
           hull_.back().genuine * step.impostor <= step.genuine * hull_.back().impostor) {
      step = {step.genuine + hull_.back().genuine, step.impostor + hull_.back().impostor};
      hull_.pop_back();
    }
    hull_.push_back(step);
  }

  Swept finish(Step failed) && {
    const double eer = eer_.value_or(fnmr());
    add_areas(failed);
    hull_.push_back(failed);
    double bits = 0;
    for (const Step& side : hull_) {
      const double genuine = side.genuine / all_.genuine;
      const double impostor = side.impostor / all_.impostor;
      if (genuine == 0 || impostor == 0) continue;
      bits += genuine * std::log2(1 + impostor / genuine) +
              impostor * std::log2(1 + genuine / impostor);
    }
    return {.eer = eer,
            .fnmr_at = std::move(fnmr_at_),
            .auc = pairs_in_order_ / (all_.genuine * all_.impostor),
            .average_precision = precisions_ / all_.genuine,
            .min_dcf = cost_ / std::min(prior_, 1 - prior_),
            .min_cllr = bits / 2};
  }

 private:
  [[nodiscard]] double fmr() const { return in_.impostor / all_.impostor; }
  [[nodiscard]] double fnmr() const { return (all_.genuine - in_.genuine) / all_.genuine; }

  void add_areas(Step step) {
    pairs_in_order_ += step.impostor * (in_.genuine + step.genuine / 2);
    in_ = {in_.genuine + step.genuine, in_.impostor + step.impostor};
    if (step.genuine > 0) precisions_ += step.genuine * in_.genuine / (in_.genuine + in_.impostor);
  }

  Step all_;
  std::span<const double> rates_;
  double prior_;
  Step in_;
  std::optional<double> eer_;
  std::vector<double> fnmr_at_;
  double cost_;
  double pairs_in_order_ = 0;
  double precisions_ = 0;
  std::vector<Step> hull_;
};

}  // namespace

void sort_scores(std::vector<float>& scores, unsigned threads) {
  std::ranges::transform(scores, scores.begin(), or_no_score);
  if (scores.size() < half_words) {
    std::ranges::sort(scores);
    return;
  }
  // Deals the low halves of the bits into a bucket for each high half.
  std::vector<std::size_t> starts(half_words + 1);
  for (const float score : scores) {
    ++starts[(ordered_bits(score) >> 16U) + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::size_t> ends = starts;
  std::vector<std::uint16_t> lows(scores.size());
  for (const float score : scores) {
    const std::uint32_t bits = ordered_bits(score);
    lows[ends[bits >> 16U]++] = static_cast<std::uint16_t>(bits);
  }
  parallel_for(half_words, threads, [&](std::size_t high) {
    sort_halves(std::span(lows).subspan(starts[high], ends[high] - starts[high]));
    for (std::size_t k = starts[high]; k < ends[high]; ++k) {
      scores[k] = from_ordered_bits(static_cast<std::uint32_t>(high << 16U) | lows[k]);
    }
  });
}

Swept sweep(const SortedScores& genuine, const SortedScores& impostor,
            std::span<const double> rates, double target_prior) {
  Descent mates(genuine);
  Descent others(impostor);
  const Step all{mates.total(), others.total()};
  if (all.genuine == 0 || all.impostor == 0) {
    constexpr double none = std::numeric_limits<double>::quiet_NaN();
    return {none, std::vector(rates.size(), none), none, none, none, none};
  }
  Sweeper sweeper(all, rates, target_prior);
  while (true) {
    const float score = mates.highest();
    sweeper.lower_threshold({0, others.take_above(score)});
    const Step tied{mates.take_from(score), others.take_from(score)};
    if (score == no_score) return std::move(sweeper).finish(tied);
    sweeper.lower_threshold(tied);
  }
}

float threshold_at(std::span<const float> sorted_impostors, double fmr) {
  const std::size_t count = sorted_impostors.size();
  const auto allowed = static_cast<std::size_t>(fmr * static_cast<double>(count) + slack);
  return std::nextafter(allowed < count ? sorted_impostors[count - 1 - allowed] : no_score,
                        std::numeric_limits<float>::infinity());
}

}  // namespace ipse
