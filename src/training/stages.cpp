#include "training/stages.hpp"

#include <algorithm>
#include <format>
#include <ranges>
#include <set>

#include "core/files.hpp"
#include "training/packing.hpp"
#include "training/splitting.hpp"

namespace ipse::training {
namespace {

/// Empty if the data has what the stage needs.
std::string_view lack(const Recipe& stage, const std::vector<SplitSet>& sets) {
  const auto is_attack = [](const Entry& entry) { return entry.attack.starts_with("attack"); };
  const auto entries = sets | std::views::transform(&SplitSet::entries) | std::views::join;
  if (stage.is_against_attacks() && std::ranges::none_of(entries, is_attack)) return "no attacks";
  const std::set traits(std::from_range, sets | std::views::transform(&SplitSet::trait));
  return stage.network == fusion_network && traits.size() < 2 ? "only one trait" : "";
}

/// Finished stages are taken as they are, so they must be of this run.
void claim(const Request& request, const Digest& identity) {
  const fs::path work = request.output / work_folder;
  if (fs::exists(work / "stages")) {
    if (std::ranges::equal(read_file(work / "stages", megabyte), identity)) return;
    fail(ErrorCode::invalid_argument,
         "{} is of a run with another recipe or other data; choose another folder, or delete it",
         request.output.string());
  }
  create_folder(request.output, Access::everyone);
  create_folder(work, Access::owner);
  write_file(work / "stages", identity, Access::owner);
}

}  // namespace

void train_stages(const Request& request, const std::function<void(const Request&)>& train_one,
                  const std::function<void(const std::string& why)>& on_skip) try {
  const Recipe& first = request.recipe;
  first.check();
  check_output(request.output);
  const std::vector<SplitSet> sets = load_and_split(request.datasets, first);
  std::ignore = traits_to_train(first, sets, Pack::load(request.options.pack));
  claim(request, identity_of(first, sets));

  Request stage = request;
  for (std::size_t k = 0; k <= first.then.size(); ++k) {
    stage.recipe = k == 0 ? first : first.then[k - 1];
    stage.recipe.then.clear();
    stage.recipe.seed = first.seed;
    stage.follows_networks = k > 0;
    if (!stage.recipe.is_against_attacks()) stage.recipe.validation_share = first.validation_share;
    if (const std::string_view missing = lack(stage.recipe, sets); !missing.empty()) {
      on_skip(std::format("{} is left out: the data has {}", stage.recipe.network, missing));
      continue;
    }
    stage.output = request.output / std::format("{}-{}", k + 1, stage.recipe.network);
    if (!fs::exists(stage.output / "pack.json") || fs::exists(stage.output / work_folder)) {
      train_one(stage);
    }
    const fs::path networks_alone = stage.output / "trunks.json";
    stage.options.pack = fs::exists(networks_alone) ? networks_alone : stage.output;
  }
  const Pack last = Pack::load(stage.options.pack);
  write_pack(last, last, request);
  fs::remove_all(request.output / work_folder);
} catch (const fs::filesystem_error& error) {
  fail(ErrorCode::bad_file, "{}: {}", error.path1().string(), error.code().message());
}

}  // namespace ipse::training
