#include "training/fusers.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>

#include "core/files.hpp"
#include "evaluation/fusion_data.hpp"
#include "evaluation/metrics.hpp"
#include "fusion/fusion.hpp"
#include "pack/networks.hpp"
#include "training/fuser_learner.hpp"
#include "training/packing.hpp"

namespace ipse::training {
namespace {

constexpr std::int64_t held_out_size = 8192;
constexpr double stolen_share = 0.5;  // Of the impostors, at the highest risk.

/// Half genuine. `risky` draws a risk for each row, and with it impostors who have stolen a trait.
class Batches {
 public:
  Batches(const std::vector<FusionTrial>& trials, const FusionLayout& layout, bool risky,
          std::uint64_t seed)
      : layout_(layout), risky_(risky), random_(seed) {
    for (const auto& [evidence, genuine] : trials) {
      (genuine ? genuine_ : impostor_).push_back(&evidence);
      for (const Evidence& one : evidence) {
        if (genuine) stolen_[one.encoder].push_back(&one);
      }
    }
  }

  FuserBatch next(std::int64_t size) {
    std::vector<float> rows;
    std::vector<float> labels;
    for (std::int64_t i = 0; i < size; ++i) {
      const bool genuine = i % 2 == 0;
      std::vector<Evidence> evidence = any_of(genuine ? genuine_ : impostor_);
      const double risk = risky_ ? std::max(random_.uniform(-0.5, 1), 0.0) : 0;
      if (!genuine && random_.uniform() < risk * stolen_share) {
        Evidence& one = evidence[random_.index(evidence.size())];
        one = any_of(stolen_.at(one.encoder));
      }
      const Tensor row = layout_.row(evidence).as_batch(risk);
      rows.append_range(row.values<float>());
      labels.push_back(genuine ? 1 : 0);
    }
    return {Tensor::of({size, std::ssize(rows) / size}, rows), Tensor::of({size}, labels)};
  }

 private:
  template <class T>
  const T& any_of(const std::vector<const T*>& all) {
    return *all[random_.index(all.size())];
  }

  const FusionLayout& layout_;
  bool risky_;
  Random random_;
  std::vector<const std::vector<Evidence>*> genuine_;
  std::vector<const std::vector<Evidence>*> impostor_;
  std::map<std::string, std::vector<const Evidence*>> stolen_;
};

std::string train_network(const std::string& fuser, const FusionData& data,
                          const FusionLayout& layout, const Request& request) {
  const bool risky = fuser == fusers::transformer;
  Batches batches(data.trials, layout, risky, request.recipe.seed);
  return train_on_rows(fuser, layout, std::bind_front(&Batches::next, &batches),
                       Batches(data.held_out, layout, risky, 0).next(held_out_size), request);
}

FuserModel train_fuser(const std::string& fuser, const FusionData& data, const Request& request,
                       const fs::path& folder) {
  const unsigned threads = request.options.threads;
  if (fuser == fusers::gbm || fuser == fusers::weighted) {
    return fit_fuser(fuser, data, request.recipe.scores, threads);
  }
  FuserModel model = model_for(data.trials, request.recipe.scores);
  const std::string onnx = train_network(fuser, data, FusionLayout(model), request);
  model.network = network_name(fuser, bytes_of(onnx));
  write_network(model.network, bytes_of(onnx), folder);
  calibrate_fuser(fuser, data, folder, threads, model);
  return model;
}

FuserFigures figures_of(const Fusion& fusion, const std::vector<FusionTrial>& trials) {
  std::vector<float> genuine_llrs;
  std::vector<float> impostor_llrs;
  CostOfLlrs cost;
  for (const auto& [evidence, genuine] : trials) {
    const double llr = fusion.fuse(evidence, 0).llr.value;
    (genuine ? genuine_llrs : impostor_llrs).push_back(static_cast<float>(llr));
    cost.add(llr, genuine);
  }
  return {ErrorCurve(genuine_llrs, impostor_llrs).equal_error_rate(), cost.bits()};
}

void check_enough_people(std::span<const Cohort> cohorts) {
  for (const auto& [trait, people] : people_by_trait(cohorts)) {
    if (people >= fewest_fusion_people) continue;
    fail(ErrorCode::invalid_argument, "fusion takes {} people with two {} samples; there are {}",
         fewest_fusion_people, trait, people);
  }
}

/// People whom a network has learned from would make any fuser of it overconfident.
Parted parted_as_before(std::span<const Cohort> cohorts, const Request& request) {
  Parted parted;
  for (const auto& [cohort, dataset] : std::views::zip(cohorts, request.datasets)) {
    Cohort& rest = parted.rest.emplace_back();
    Cohort& held_out = parted.held_out.emplace_back();
    for (const SplitSet& set : load_and_split({dataset}, request.recipe)) {
      std::array<std::set<std::string>, 2> people;
      for (const auto& [entry, held] : std::views::zip(set.entries, set.held_out)) {
        people[held ? 1 : 0].insert(entry.subject);
      }
      rest.emplace(set.trait(), cohort.at(set.trait()).among(people[0]));
      held_out.emplace(set.trait(), cohort.at(set.trait()).among(people[1]));
    }
  }
  return parted;
}

}  // namespace

std::map<std::string, FuserFigures> train_fusers(const Request& request) try {
  const auto& [recipe, datasets, output, cache, options, on_epoch, follows_networks] = request;
  recipe.check();
  check_output(output);
  std::vector<std::vector<Entry>> sets;
  sets.reserve(datasets.size());
  for (const Dataset& dataset : datasets) {
    sets.push_back(load_dataset(dataset, {.split_if_any = "train"}));
  }
  const fs::path work = output / work_folder;
  create_folder(work, Access::everyone);

  const Engine engine(options);
  std::vector<Cohort> cohorts;
  cohorts.reserve(sets.size());
  for (std::vector<Entry>& entries : sets) {
    cohorts.push_back(make_cohort(engine, std::move(entries), options));
  }
  check_enough_people(cohorts);
  const FusionData data = gather_fusion_data(
      engine, follows_networks ? parted_as_before(cohorts, request) : hold_out(cohorts, 0),
      options);

  Pack pack = engine.pack();
  pack.fusers.clear();
  pack.folder = output;
  pack.fuser = recipe.fusers[0];
  std::map<std::string, FuserFigures> figures{
      {"sum", figures_of(Fusion(pack, "sum"), data.held_out)}};
  for (const std::string& fuser : recipe.fusers) {
    pack.fusers[fuser] = naming(fuser, [&] { return train_fuser(fuser, data, request, output); });
    figures[fuser] = figures_of(Fusion(pack, fuser), data.held_out);
  }
  write_pack(engine.pack(), pack, request);
  fs::remove_all(work);
  return figures;
} catch (const fs::filesystem_error& error) {
  fail(ErrorCode::bad_file, "{}: {}", error.path1().string(), error.code().message());
}

}  // namespace ipse::training
