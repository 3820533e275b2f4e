#include <malloc.h>

#include <cmath>
#include <format>
#include <iostream>

#include "../ipse/commands.hpp"
#include "../ipse/output.hpp"
#include "training/fusers.hpp"
#include "training/spoof/trust_training.hpp"
#include "training/stages.hpp"
#include "training/train.hpp"
#include "training/transforms.hpp"

namespace ipse::cli {
namespace {

Result describe(const training::Epoch& epoch) {
  Result result;
  std::vector<std::vector<std::string>> rows;
  for (const auto& [job, figures] : epoch) {
    const auto [error, forgery_error] = figures.marks;
    result.json[job] = {{"loss", figures.loss}, {"error", error}};
    const std::string loss =
        std::isnan(figures.loss) ? "" : std::format("loss {:.3f}", figures.loss);
    rows.push_back({"  " + job, loss, "error " + percent(error)});
    if (!forgery_error) continue;
    result.json[job]["forgery_error"] = *forgery_error;
    rows.back().push_back("against forgeries " + percent(forgery_error));
  }
  result.text = tabulate(rows, false);
  return result;
}

Result train_fusion(const training::Request& run) {
  Result result;
  std::vector<std::vector<std::string>> rows{{"on the people held out", "EER", "Cllr"}};
  for (const auto& [fuser, figures] : training::train_fusers(run)) {
    result.json["fusers"][fuser] = {{"eer", figures.eer}, {"cllr", figures.cllr}};
    rows.push_back({"  " + fuser, percent(figures.eer), std::format("{:.4f}", figures.cllr)});
  }
  result.text = tabulate(rows, true);
  return result;
}

Result train_trust_network(const training::Request& run) {
  const auto [untrusted, turned_away, missed, eer] = training::train_trust(run);
  return {.json = {{"untrusted", untrusted},
                   {"turned_away", turned_away},
                   {"missed", missed},
                   {"eer", eer}},
          .text = "of the samples held out\n" +
                  tabulate({{"  genuine, but untrusted", percent(untrusted)},
                            {"  genuine, but caught by the spoof head", percent(turned_away)},
                            {"  attacks missed by both", percent(missed)},
                            {"  the spoof head's EER", percent(eer)}},
                           true)};
}

Result train_generators(const training::Request& run) {
  Result result;
  std::vector<std::vector<std::string>> rows{
      {"in the last epoch", "distance", "utility", "reconstruction"}};
  for (const auto& [trait, losses] : training::train_transforms(run)) {
    const auto [distance, utility, reconstruction] = losses;
    result.json["losses"][trait] = {
        {"distance", distance}, {"utility", utility}, {"reconstruction", reconstruction}};
    rows.push_back({"  " + trait, std::format("{:.3f}", distance), std::format("{:.3f}", utility),
                    std::format("{:.3f}", reconstruction)});
  }
  result.text = tabulate(rows, true) + "ipse leakage shows what it is worth\n";
  return result;
}

Result train_networks(training::Request run) {
  run.on_epoch = [&](int number, const training::Epoch& epoch) {
    run.options.progress("training", 1, 1);  // Clears the bar.
    std::cerr << std::format("epoch {} of {}\n{}", number, run.recipe.epochs, describe(epoch).text);
  };
  const training::Outcome outcome = training::train(run);

  Result result{.json = {{"networks", outcome.networks},
                         {"device", outcome.device},
                         {"resumed_at_step", outcome.resumed_at},
                         {"epochs", Json::array()}},
                .text = "on the people held out\n" + describe(outcome.epochs.back()).text};
  for (const training::Epoch& epoch : outcome.epochs) {
    result.json["epochs"].push_back(describe(epoch).json);
  }
  for (const auto& [job, errors] : outcome.detector_errors) {
    result.json["detectors"][job] = {{"bpcer", errors.first}, {"apcer", errors.second}};
    result.text += std::format("{} turns away {} of them, and misses {} of the attacks\n", job,
                               percent(errors.first), percent(errors.second));
  }
  for (const auto& [job, epsilon] : outcome.epsilons) {
    const double delta = run.recipe.dp_sgd.delta;
    result.json["privacy"][job] = {{"epsilon", epsilon}, {"delta", delta}};
    result.text += std::format("{}: epsilon {:.2f} at a delta of {:g}\n", job, epsilon, delta);
  }
  for (const auto& [job, sources] : outcome.sources) {
    for (const training::SourceSummary& source : sources) {
      if (source.unusable == 0) continue;
      std::cerr << std::format("{}: {} {} samples were unusable; ipse evaluate lists them\n",
                               source.name, source.unusable, job);
    }
  }
  result.text += std::format("the networks and their card are in {}\n", run.output.string());
  return result;
}

Result train_one(const training::Request& run) {
  const std::string& network = run.recipe.network;
  if (network == training::fusion_network) return train_fusion(run);
  if (network == training::trust_network) return train_trust_network(run);
  return network == training::transform_network ? train_generators(run) : train_networks(run);
}

Result train_system(const training::Request& run) {
  Result result{.json = {{"stages", Json::array()}, {"left_out", Json::array()}}};
  training::train_stages(
      run,
      [&](const training::Request& stage) {
        const Result trained = train_one(stage);
        result.json["stages"].push_back(trained.json);
        result.text += trained.text + '\n';
      },
      [&](const std::string& why) {
        result.json["left_out"].push_back(why);
        result.text += why + "\n\n";
      });
  return result;
}

// Each step frees its activations and asks for as many again. Were they given back to the system,
// a third of the time would go on page faults.
void keep_freed_memory() {
  constexpr int gigabyte = 1 << 30;
  mallopt(M_MMAP_THRESHOLD, gigabyte / 32);  // NOLINT(concurrency-mt-unsafe): no thread runs yet.
  mallopt(M_TRIM_THRESHOLD, gigabyte);       // NOLINT(concurrency-mt-unsafe)
}

}  // namespace

Status train(const Request& request, const Output& output) {
  keep_freed_memory();
  training::Request run{.recipe = training::Recipe::load(request.file),
                        .datasets = request.datasets(),
                        .output = request.output,
                        .cache = request.cache,
                        .options = request.options};
  run.options.passphrase = passphrase_of(request);
  run.recipe.epochs = request.epochs.value_or(run.recipe.epochs);
  run.recipe.seed = request.seed.value_or(run.recipe.seed);
  if (!request.second_file.empty()) run.recipe.start_from = request.second_file;
  if (!request.adversarial.empty()) {
    run.recipe.adversarial = request.adversarial == "fgsm" ? training::fgsm : training::pgd;
  }
  if (request.dp_sgd) run.recipe.use_dp_sgd();
  Result result = run.recipe.then.empty() ? train_one(run) : train_system(run);
  if (const auto pack = run.output / "pack.json"; std::filesystem::exists(pack)) {
    result.json["pack"] = pack.string();
    result.text += std::format("use them with --pack {}\n", request.output);
  }
  output.print(result);
  return Status::done;
}

}  // namespace ipse::cli
