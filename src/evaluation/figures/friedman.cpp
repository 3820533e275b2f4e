#include "evaluation/figures/friedman.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

namespace ipse {
namespace {

/// The chance of a chi-squared this large. Each two degrees of freedom add one term.
double chi_squared_tail(double statistic, std::size_t degrees) {
  const double x = statistic / 2;
  const bool is_odd = degrees % 2 == 1;
  double tail = is_odd ? std::erfc(std::sqrt(x)) : 0;
  for (std::size_t twice = is_odd ? 1 : 0; twice < degrees; twice += 2) {
    const double power = static_cast<double>(twice) / 2;
    tail += std::pow(x, power) * std::exp(-x) / std::tgamma(power + 1);
  }
  return std::min(tail, 1.0);
}

}  // namespace

PersonalErrors personal_errors(const TrialLog& log, float threshold) {
  struct Tally {
    double trials = 0;
    double errors = 0;

    [[nodiscard]] double rate() const { return trials > 0 ? errors / trials : 0; }
  };
  std::vector<std::array<Tally, 3>> tallies(log.people.size());
  log.for_each([&](const Trial& one) {
    for (const std::uint32_t side : {one.reference, one.probe}) {
      Tally& tally = tallies[log.sides[side].person][std::to_underlying(one.kind)];
      ++tally.trials;
      tally.errors += (one.score >= threshold) == (one.kind == TrialKind::genuine) ? 0 : 1;
    }
  });
  PersonalErrors errors{log.system};
  for (std::size_t person = 0; person < tallies.size(); ++person) {
    const auto& [genuine, impostor, attacks] = tallies[person];
    if (genuine.trials > 0) errors.by_person[log.people[person]] = genuine.rate() + impostor.rate();
  }
  return errors;
}

std::optional<FriedmanTest> friedman_test(std::span<const PersonalErrors> systems) {
  if (systems.size() < 2) return std::nullopt;
  FriedmanTest test{.mean_ranks = std::vector<double>(systems.size())};
  const double middle = static_cast<double>(systems.size() + 1) / 2;
  double spread = 0;  // Of all ranks about the middle, which ties narrow.
  for (const std::string& person : systems[0].by_person | std::views::keys) {
    std::vector<double> errors;
    for (const PersonalErrors& one : systems) {
      if (one.by_person.contains(person)) errors.push_back(one.by_person.at(person));
    }
    if (errors.size() < systems.size()) continue;
    ++test.people;
    for (auto [error, sum] : std::views::zip(errors, test.mean_ranks)) {
      const auto better =
          std::ranges::count_if(errors, [&](double other) { return other < error; });
      const auto tied = std::ranges::count(errors, error);
      const double rank = static_cast<double>(2 * better + tied + 1) / 2;
      sum += rank;
      spread += (rank - middle) * (rank - middle);
    }
  }
  if (test.people < 2) return std::nullopt;

  const auto people = static_cast<double>(test.people);
  double between = 0;
  for (auto [system, rank] : std::views::zip(systems, test.mean_ranks)) {
    test.systems.push_back(system.system);
    between += std::pow(rank - people * middle, 2);
    rank /= people;
  }
  const std::size_t degrees = systems.size() - 1;
  test.statistic = spread > 0 ? static_cast<double>(degrees) * between / spread : 0;
  test.p_value = chi_squared_tail(test.statistic, degrees);
  return test;
}

}  // namespace ipse
