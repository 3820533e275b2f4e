#include "training/train.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "core/digest.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "media/image.hpp"
#include "modalities/face/finder_channels.hpp"
#include "pack/networks.hpp"
#include "training/card.hpp"
#include "training/finder_lesson.hpp"
#include "training/head_lesson.hpp"
#include "training/loop.hpp"
#include "training/packing.hpp"
#include "training/spoof/spoof_lesson.hpp"
#include "training/starting.hpp"

namespace ipse::training {
namespace {

std::vector<SplitSet> sets_of(const std::string& trait, const std::vector<SplitSet>& sets) {
  const auto of_trait = [&](const SplitSet& set) { return set.trait() == trait; };
  return {std::from_range, sets | std::views::filter(of_trait)};
}

std::unique_ptr<Lesson> head_lesson(const std::string& trait, const Recipe& recipe,
                                    const std::vector<SplitSet>& sets, const Engine& engine,
                                    const Cache& cache) {
  const TraitRecipe& own = recipe.traits.at(trait);
  const Viewer& viewer = recipe.viewer_of(trait);
  std::vector<Source> sources;
  if (own.generated > 0) {
    sources.push_back(generate_source(trait, own.generated, viewer, engine, cache));
  }
  for (const SplitSet& set : sets) {
    sources.push_back(prepare_source(set, viewer, engine, own.loss.distillation > 0, cache));
  }
  return make_head_lesson(trait, recipe, std::move(sources), cache.options.threads);
}

/// A detector that no real attack has tried would only seem to protect, so it is not made.
Lessons spoof_lessons(const Recipe& recipe, const std::vector<SplitSet>& sets, const Engine& engine,
                      const Cache& cache) {
  Lessons lessons;
  for (const auto& [job, own] : recipe.checks) {
    if (auto lesson = SpoofLesson::make(job, own, sets, engine, cache)) {
      lessons.push_back(std::move(lesson));
    }
  }
  if (lessons.empty()) {
    fail(ErrorCode::invalid_argument, "no sample is labelled as an attack that one of {} is for",
         join(recipe.checks | std::views::keys));
  }
  return lessons;
}

}  // namespace

std::vector<std::string> traits_to_train(const Recipe& recipe, const std::vector<SplitSet>& sets,
                                         const Pack& base) {
  std::vector<std::string> traits(std::from_range, recipe.traits | std::views::keys);
  std::erase_if(traits, [&](const std::string& trait) {
    return !std::ranges::contains(sets, trait, &SplitSet::trait);
  });
  if (traits.empty()) {
    fail(ErrorCode::invalid_argument, "the data sets have none of the recipe's traits: {}",
         join(recipe.traits | std::views::keys));
  }
  for (const std::string& trait : traits) {
    naming(trait, [&] { check_can_calibrate(sets_of(trait, sets), base); });
  }
  return traits;
}

Digest identity_of(const Recipe& recipe, const std::vector<SplitSet>& sets) {
  std::string text = recipe.to_json();
  for (const SplitSet& set : sets) {
    text += set.identity();
    for (const Entry& entry : set.entries) {
      text += std::format("{} {}\n", entry.subject, entry.attack);
    }
  }
  return sha256(bytes_of(text));
}

void check_output(const fs::path& folder) {
  if (!fs::exists(folder) || fs::exists(folder / work_folder)) return;
  if (!fs::is_directory(folder) || !fs::is_empty(folder)) {
    fail(ErrorCode::invalid_argument, "{} is not an empty folder, nor an unfinished run's",
         folder.string());
  }
}

Outcome train(const Request& request) try {
  const auto& [recipe, datasets, output, kept_cache, options, on_epoch, follows] = request;
  keep_opencv_on_one_thread();
  recipe.check();
  check_output(output);
  const std::vector<SplitSet> sets = load_and_split(datasets, recipe);
  const Engine engine(options);
  const bool finds_faces = recipe.network == face::finder::name;
  const bool has_heads = !finds_faces && !recipe.is_against_attacks();
  const auto traits =
      has_heads ? traits_to_train(recipe, sets, engine.pack()) : std::vector<std::string>{};
  Learner learner(recipe, options.threads);
  start_from(recipe, traits, learner);

  const fs::path work = output / work_folder;
  const Cache cache{kept_cache.empty() ? work : kept_cache, Protector::load_or_create_with(options),
                    options};
  create_folder(output, Access::everyone);
  create_folder(work, Access::owner);
  create_folder(cache.folder, Access::owner);
  Loop loop(request, learner, work / "checkpoint", identity_of(recipe, sets));

  Lessons lessons;
  if (finds_faces) lessons.push_back(make_finder_lesson(sets, cache));
  if (recipe.is_against_attacks()) lessons = spoof_lessons(recipe, sets, engine, cache);
  for (const std::string& trait : traits) {
    lessons.push_back(head_lesson(trait, recipe, sets_of(trait, sets), engine, cache));
  }

  Outcome outcome{.device = learner.device(), .resumed_at = loop.steps_done()};
  outcome.epochs = loop.run(lessons);
  Pack with_detectors = engine.pack();
  for (const auto& lesson : lessons) {
    const std::string onnx = lesson->to_onnx(learner);
    const std::string name = network_name(lesson->job(), bytes_of(onnx));
    write_network(name, bytes_of(onnx), output);
    outcome.networks[lesson->job()] = name;
    outcome.sources[lesson->job()] = lesson->sources();
    if (const auto epsilon = lesson->epsilon()) outcome.epsilons[lesson->job()] = *epsilon;
    if (const auto* detection = dynamic_cast<const SpoofLesson*>(lesson.get())) {
      const auto [point, turned_away, missed] = detection->set_threshold(onnx);
      with_detectors.detectors[lesson->job()] = {name, point};
      outcome.detector_errors[lesson->job()] = {turned_away, missed};
    }
  }
  if (recipe.is_against_attacks()) {
    outcome.pack = write_pack(engine.pack(), with_detectors, request);
  }
  if (has_heads) outcome.pack = write_packs(engine.pack(), outcome.networks, sets, request);
  write_file(output / "card.md", bytes_of(card(recipe, outcome)), Access::everyone);
  write_file(output / "recipe.json", bytes_of(recipe.to_json() + '\n'), Access::everyone);
  fs::remove_all(work);
  return outcome;
} catch (const fs::filesystem_error& error) {
  fail(ErrorCode::bad_file, "{}: {}", error.path1().string(), error.code().message());
}

}  // namespace ipse::training
