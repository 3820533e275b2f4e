#include "auth/policy.hpp"

#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "fusion/calibration.hpp"

namespace ipse {
namespace {

constexpr double clear_mismatch = -2;

bool is_mismatch(const Evidence& evidence) {
  return !std::isfinite(evidence.llr.value) || evidence.llr.value <= clear_mismatch;
}

}  // namespace

Verdict Policy::judge(std::span<const Evidence> evidence, double fmr) const {
  if (evidence.empty()) fail(ErrorCode::invalid_argument, "there is no evidence to decide on");
  Verdict verdict;
  for (const Evidence& one : evidence) {
    verdict.llr.value += one.llr.value;
  }
  verdict.fmr = summed_fmr(evidence);
  if (std::ranges::any_of(evidence, is_mismatch)) return verdict;

  const bool enough = verdict.fmr <= fmr && std::ranges::all_of(evidence, [&](const Evidence& one) {
                        return stands_alone(one, fmr);
                      });
  verdict.outcome = enough ? Outcome::accept : Outcome::retry;
  return verdict;
}

Decision Policy::decide(std::span<const Evidence> evidence, double fmr,
                        Explanation* explanation) const {
  const Verdict verdict = judge(evidence, fmr);
  if (explanation != nullptr) {
    *explanation = {.traits{std::from_range, evidence}, .llr = verdict.llr, .fmr = verdict.fmr};
    for (const Evidence& one : evidence) {
      if (is_mismatch(one)) explanation->mismatched.push_back(one.trait);
    }
  }

  Decision decision{.outcome = verdict.outcome};
  if (verdict.outcome == Outcome::reject) {
    decision.reasons.push_back({"mismatch", "", "the samples do not match"});
  } else if (verdict.outcome == Outcome::retry) {
    for (const Evidence& one : evidence) {
      if (evidence.size() > 1 && stands_alone(one, fmr)) continue;
      decision.reasons.push_back(
          {"weak_evidence", one.trait, std::format("the {} sample is not convincing", one.trait)});
    }
    if (decision.reasons.empty()) {
      decision.reasons.push_back({"weak_evidence", "", "together the samples are not convincing"});
    }
  }
  return decision;
}

const Calibration& Policy::calibration(const Evidence& evidence) const {
  const auto& calibrations = pack_.tuning(evidence.encoder).calibrations;
  if (evidence.references < 1 || evidence.references > std::ssize(calibrations)) {
    fail(ErrorCode::invalid_argument, "the evidence is from another pack");
  }
  return calibrations[evidence.references - 1];
}

// With the other traits stolen, an impostor's chance is this one's own false match rate. Holding
// it to the square root of the whole call's is as much as two honest traits can each afford.
bool Policy::stands_alone(const Evidence& evidence, double fmr) const {
  const Calibration& fitted = calibration(evidence);
  return evidence.llr.value > 0 && evidence.llr >= forgery_bar(fitted, evidence.quality) &&
         claimed_fmr(fitted, evidence.llr, evidence.quality) <= std::sqrt(fmr);
}

double Policy::summed_fmr(std::span<const Evidence> evidence) const {
  if (evidence.size() == 1) {
    return claimed_fmr(calibration(evidence[0]), evidence[0].llr, evidence[0].quality);
  }
  Llr sum;
  std::vector<const Calibration*> calibrations;
  for (const Evidence& one : evidence) {
    if (std::ranges::count(evidence, one.trait, &Evidence::trait) > 1) {
      fail(ErrorCode::invalid_argument, "pool the {} samples into one piece of evidence",
           one.trait);
    }
    calibrations.push_back(&calibration(one));
    sum.value += at_full_quality(*calibrations.back(), one.llr, one.quality).value;
  }
  const std::scoped_lock lock(mutex_);
  return tails_.try_emplace(calibrations, calibrations).first->second.fmr(sum);
}

}  // namespace ipse
