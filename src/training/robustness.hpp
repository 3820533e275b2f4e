#pragma once

#include <string>
#include <vector>

#include "ipse/evaluation.hpp"
#include "training/recipe.hpp"

namespace ipse::training {

/// Rates are shares.
struct Robustness {
  std::string trait;
  std::string attack;  ///< "none", "fgsm" or "pgd".
  double eer = 0;
  /// Impostors who pass the cosine that 1% of them pass with no attack.
  double evasion = 0;
};

/// How the networks of `options.pack`, which `recipe` trained, bear an attacker who knows their
/// weights and the reference. Impostors' probes are moved towards it, and genuine ones away.
std::vector<Robustness> measure_robustness(Recipe recipe, const std::vector<Dataset>& datasets,
                                           const Options& options);

}  // namespace ipse::training
