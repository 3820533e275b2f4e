#include "evaluation/tally.hpp"

#include <utility>

#include "evaluation/metrics.hpp"

namespace ipse {

void Tally::add(TrialKind kind, float score, bool accepted) {
  Side& side = sides_[std::to_underlying(kind)];
  side.scores.push_back(score);
  side.accepted += accepted ? 1 : 0;
}

Figures Tally::figures() && {
  auto& [genuine, impostor, attack] = sides_;
  const auto share = [](std::size_t count, const Side& side) -> std::optional<double> {
    if (side.scores.empty()) return std::nullopt;
    return static_cast<double>(count) / static_cast<double>(side.scores.size());
  };
  Figures result{.modality = {},
                 .genuine_trials = genuine.scores.size(),
                 .impostor_trials = impostor.scores.size(),
                 .attack_trials = attack.scores.size(),
                 .genuine_refused = share(genuine.scores.size() - genuine.accepted, genuine),
                 .impostors_accepted = share(impostor.accepted, impostor),
                 .attacks_accepted = share(attack.accepted, attack)};
  if (result.genuine_trials > 0 && result.attack_trials > 0) {
    result.attack_eer = ErrorCurve(genuine.scores, std::move(attack.scores)).equal_error_rate();
  }
  if (result.genuine_trials > 0 && result.impostor_trials > 0) {
    const ErrorCurve curve(std::move(genuine.scores), std::move(impostor.scores));
    result.eer = curve.equal_error_rate();
    for (const double fmr : {1e-2, 1e-3, 1e-4, 1e-5}) {
      if (fmr * static_cast<double>(result.impostor_trials) < 1) break;
      result.fnmr_at.push_back({fmr, curve.fnmr_at(fmr)});
    }
  }
  return result;
}

}  // namespace ipse
