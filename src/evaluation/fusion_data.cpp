#include "evaluation/fusion_data.hpp"

#include <algorithm>
#include <memory>
#include <ranges>

#include "core/fail.hpp"
#include "core/statistics.hpp"
#include "evaluation/trial_sources.hpp"

namespace ipse {
namespace {

constexpr std::size_t trials_a_trait = 15'000;
constexpr std::size_t uses_of_a_trial = 4;  // In a tail of glued people.
constexpr double share_of_pairs = 0.6;

using Sources = std::vector<const TrialSource*>;

class Gluer {
 public:
  explicit Gluer(std::vector<TrialSource> sources) : sources_(std::move(sources)) {
    for (const TrialSource& source : sources_) {
      (source.traits.size() > 1 ? mixes_ : of_trait_[source.traits[0]]).push_back(&source);
    }
  }
  Gluer(const Gluer&) = delete;
  Gluer& operator=(const Gluer&) = delete;

  [[nodiscard]] std::vector<std::string> traits() const {
    return {std::from_range, of_trait_ | std::views::keys};
  }

  [[nodiscard]] std::vector<FusionTrial> trials() const {
    if (of_trait_.size() < 2) {
      fail(ErrorCode::invalid_argument,
           "fusion needs two traits or more, each with several samples of several people");
    }
    std::size_t drawn = 0;
    for (const TrialSource& source : sources_) {
      drawn += source.impostor.size();
    }
    std::vector<FusionTrial> all(std::min(trials_a_trait * of_trait_.size(), 3 * drawn));
    Random random(1);
    for (const auto& [i, trial] : std::views::enumerate(all)) {
      trial = any_trial(i % 3 == 0, random);
    }
    return all;
  }

  /// Each real mix; and each pair of traits, from the sources whose impostors do best. With more
  /// traits than two, impostors do worse.
  [[nodiscard]] std::vector<Sources> hardest_mixes() const {
    std::vector<Sources> mixes;
    for (const TrialSource* mix : mixes_) {
      mixes.push_back({mix});
    }
    Sources hardest;
    for (const Sources& sources : of_trait_ | std::views::values) {
      hardest.push_back(std::ranges::max(sources, {}, hardness));
      for (const TrialSource* earlier : std::span(hardest).first(hardest.size() - 1)) {
        mixes.push_back({earlier, hardest.back()});
      }
    }
    return mixes;
  }

  static const std::vector<Evidence>& any_of(const TrialSource& source, bool genuine,
                                             Random& random) {
    const TrialSource::Trials& trials = genuine ? source.genuine : source.impostor;
    return trials[random.index(trials.size())];
  }

 private:
  static double hardness(const TrialSource* source) {
    const auto llr = [](const std::vector<Evidence>& trial) { return trial[0].llr.value; };
    return quantile(source->impostor | std::views::transform(llr), 0.99);
  }

  FusionTrial any_trial(bool genuine, Random& random) const {
    const std::size_t size =
        random.uniform() < share_of_pairs ? 2 : 2 + random.index(of_trait_.size() - 1);
    std::vector<Evidence> evidence;
    if (!mixes_.empty() && random.uniform() < 0.5) {
      evidence = any_of(*mixes_[random.index(mixes_.size())], genuine, random);
      random.shuffle(evidence);
    }
    while (evidence.size() < size) {
      const auto& [trait, sources] =
          *std::next(of_trait_.begin(), static_cast<int>(random.index(of_trait_.size())));
      if (std::ranges::contains(evidence, trait, &Evidence::trait)) continue;
      evidence.append_range(any_of(*sources[random.index(sources.size())], genuine, random));
    }
    evidence.resize(size);
    return {std::move(evidence), genuine};
  }

  std::vector<TrialSource> sources_;
  Sources mixes_;
  std::map<std::string, Sources> of_trait_;
};

std::vector<FusionGroup> hardest_groups(const std::shared_ptr<const Gluer>& gluer) {
  const std::vector<Sources> mixes = gluer->hardest_mixes();
  std::vector<FusionGroup> groups;
  for (const Sources& sources : mixes) {
    const auto trial = [owner = gluer, sources](std::size_t index) {
      Random random(index);
      FusionTrial glued;
      for (const TrialSource* source : sources) {
        glued.evidence.append_range(Gluer::any_of(*source, false, random));
      }
      return glued;
    };
    const std::size_t drawn = sources.front()->impostor.size() + sources.back()->impostor.size();
    groups.push_back({sources.size() == 1 ? drawn / 2 : drawn * uses_of_a_trial, trial});
  }
  return groups;
}

}  // namespace

std::vector<FusionTrial> draw_fusion_trials(const Engine& engine, std::span<const Cohort> cohorts,
                                            const Options& options) {
  return Gluer(draw_sources(engine, cohorts, options)).trials();
}

FusionData gather_fusion_data(const Engine& engine, std::span<const Cohort> cohorts,
                              const Options& options) {
  return gather_fusion_data(engine, hold_out(cohorts, 0), options);
}

FusionData gather_fusion_data(const Engine& engine, const Parted& people, const Options& options) {
  const auto& [rest, held_out] = people;
  std::vector<TrialSource> fitted = draw_sources(engine, rest, options);
  std::vector<TrialSource> checked = draw_sources(engine, held_out, options);
  const auto keep_traits_of = [](const auto& others, std::vector<TrialSource>& sources) {
    std::erase_if(sources, [&](const TrialSource& source) {
      return !std::ranges::contains(others, source.traits, &TrialSource::traits);
    });
  };
  keep_traits_of(fitted, checked);
  keep_traits_of(checked, fitted);
  const auto gluer = std::make_shared<const Gluer>(std::move(checked));
  return {Gluer(std::move(fitted)).trials(), gluer->trials(), hardest_groups(gluer)};
}

}  // namespace ipse
