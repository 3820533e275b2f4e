#include "evaluation/held_out.hpp"

#include <algorithm>
#include <utility>

#include "core/fail.hpp"

namespace ipse {
namespace {

/// Above 1 if more get in than was claimed, by more than a small sample explains.
double overclaim(const HeldOutFigures& figures, FalseMatchRate fmr) {
  return std::max({figures.impostors_at_one_percent / 0.015,
                   figures.impostors_accepted / (3 * fmr.value()),
                   figures.forgeries_accepted.value_or(0) / 0.05, 1.0});
}

}  // namespace

void HeldOutTally::add(TrialKind kind, const Verdict& verdict) {
  const double llr = verdict.fused.llr.value;
  scores_.at(std::to_underlying(kind)).push_back(static_cast<float>(llr));
  accepted_.at(std::to_underlying(kind)) += verdict.outcome == Outcome::accept ? 1 : 0;
  if (kind != TrialKind::attack) cost_.add(llr, kind == TrialKind::genuine);
  if (kind == TrialKind::impostor && verdict.fused.fmr <= 0.01) ++at_one_percent_;
}

HeldOutFigures HeldOutTally::figures() && {
  const auto& [genuine, impostor, attack] = scores_;
  if (genuine.empty() || impostor.empty()) {
    fail(ErrorCode::invalid_argument, "too few people are left to check a fit on");
  }
  const auto share = [](double count, const std::vector<float>& of) {
    return count / static_cast<double>(of.size());
  };
  return {.eer = ErrorCurve(genuine, impostor).equal_error_rate(),
          .cllr = cost_.bits(),
          .genuine_refused = 1 - share(accepted_[0], genuine),
          .impostors_accepted = share(accepted_[1], impostor),
          .impostors_at_one_percent = share(static_cast<double>(at_one_percent_), impostor),
          .forgeries_accepted =
              attack.empty() ? std::nullopt : std::optional(share(accepted_[2], attack))};
}

bool is_worse(const HeldOutFigures& after, const HeldOutFigures& before, FalseMatchRate fmr) {
  const auto badness = [&](const HeldOutFigures& one) {
    return std::pair(overclaim(one, fmr), one.genuine_refused + one.cllr);
  };
  return badness(after) > badness(before);
}

}  // namespace ipse
