#include "../ipse/commands.hpp"
#include "../ipse/output.hpp"
#include "training/robustness.hpp"

namespace ipse::cli {

Status perturb(const Request& request, const Output& output) {
  Result result{.json = {{"figures", Json::array()}}};
  std::vector<std::vector<std::string>> rows{{"trait", "attack", "EER", "impostors let in"}};
  for (const auto& [trait, attack, eer, evasion] : training::measure_robustness(
           training::Recipe::load(request.file), request.datasets(), request.options)) {
    result.json["figures"].push_back(
        {{"modality", trait}, {"attack", attack}, {"eer", eer}, {"evasion", evasion}});
    rows.push_back({trait, attack, percent(eer), percent(evasion)});
  }
  result.text = tabulate(rows, true);
  output.print(result);
  return Status::done;
}

}  // namespace ipse::cli
