#include "training/packing.hpp"

#include <ranges>
#include <set>

#include "core/files.hpp"
#include "evaluation/calibrating.hpp"
#include "modalities/viewer.hpp"
#include "pack/networks.hpp"

namespace ipse::training {
namespace {

bool guards_against_forgers(const Pack& pack, const std::string& trait) {
  const auto id = pack.encoder_of_trait.find(trait);
  return id != pack.encoder_of_trait.end() &&
         !pack.tuning(id->second).calibrations[0].forgery_bars.empty();
}

std::vector<std::vector<Entry>> validation_of(const std::string& trait,
                                              const std::vector<SplitSet>& sets) {
  std::vector<std::vector<Entry>> held_out;
  for (const SplitSet& set : sets) {
    if (set.trait() == trait) held_out.push_back(set.validation());
  }
  std::erase_if(held_out, [](const auto& entries) { return entries.empty(); });
  return held_out;
}

}  // namespace

void check_can_calibrate(const std::vector<SplitSet>& sets, const Pack& base) {
  std::size_t people = 0;
  std::size_t genuine_trials = 0;
  std::size_t impostor_trials = 0;
  std::size_t most_forged = 0;
  for (const SplitSet& set : sets) {
    std::map<std::string, std::size_t> samples;
    std::set<std::string> forged;
    std::size_t total = 0;
    for (const Entry& entry : set.validation()) {
      if (entry.attack == "forgery") forged.insert(entry.subject);
      if (!entry.attack.empty()) continue;
      ++samples[entry.subject];
      ++total;
    }
    for (const std::size_t count : samples | std::views::values) {
      genuine_trials += count * (count - 1);
      impostor_trials += count * (total - count);
    }
    people += samples.size();
    most_forged = std::max(most_forged, forged.size());
  }
  if (people < fewest_calibration_people || genuine_trials < fewest_genuine_trials ||
      impostor_trials < fewest_impostor_trials) {
    fail(ErrorCode::invalid_argument,
         "too few people or samples to train on half and calibrate on the rest; {} people with 4 "
         "samples each are enough",
         2 * fewest_calibration_people);
  }
  if (most_forged < fewest_calibration_people && guards_against_forgers(base, sets[0].trait())) {
    fail(ErrorCode::invalid_argument,
         "a new network needs a new bar against forgers; give a manifest with skilled forgeries of "
         "each of {} people or more",
         2 * fewest_calibration_people);
  }
}

void calibrate_on_held_out(Pack& pack, const std::string& trait, const std::vector<SplitSet>& sets,
                           const Pack& base, const Options& options) {
  calibrate_trait(pack, validation_of(trait, sets), false, options);
  if (guards_against_forgers(base, trait) && !guards_against_forgers(pack, trait)) {
    fail(ErrorCode::invalid_argument, "{}: no forgery of those held out is usable", trait);
  }
}

fs::path write_pack(const Pack& base, const Pack& changed, const Request& request) {
  base.copy_networks_to(request.output);
  write_file(request.output / "recipe.json", bytes_of(request.recipe.to_json() + '\n'),
             Access::everyone);
  fs::path file = request.output / "pack.json";
  write_file(file, bytes_of(changed.to_json()), Access::everyone);
  return file;
}

fs::path write_packs(Pack base, const std::map<std::string, std::string>& networks,
                     const std::vector<SplitSet>& sets, const Request& request) {
  base.copy_networks_to(request.output);
  base.folder = request.output;
  const Pack before = base;
  auto alone = base.encoder_of_trait;
  for (const auto& [trait, network] : networks) {
    const Viewer& viewer = request.recipe.viewer_of(trait);
    alone[trait] = EncoderId::of(viewer.method, network);
    for (const std::string_view method : {viewer.method, viewer.pair}) {
      if (method.empty()) continue;
      const std::string id = base.encoder_of_trait[trait] = EncoderId::of(method, network);
      base.encoders[id] = {.projection = {}, .calibrations = {Calibration{}}};
      calibrate_on_held_out(base, trait, sets, before, request.options);
    }
  }
  fs::path file = request.output / "pack.json";
  write_file(file, bytes_of(base.to_json()), Access::everyone);
  if (alone != base.encoder_of_trait) {
    base.encoder_of_trait = alone;
    write_file(request.output / "trunks.json", bytes_of(base.to_json()), Access::everyone);
  }
  return file;
}

}  // namespace ipse::training
