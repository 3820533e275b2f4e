#include "training/card.hpp"

#include <format>

#include "ipse/types.hpp"

namespace ipse::training {
namespace {

/// Users' names stay text.
std::string escaped(std::string_view text) {
  std::string result;
  for (const char letter : text) {
    if (std::string_view("\\`*_[]<>|&").contains(letter)) result += '\\';
    result += letter == '\n' ? ' ' : letter;
  }
  return result;
}

}  // namespace

std::string card(const Recipe& recipe, const Outcome& outcome) {
  std::string text = std::format(
      "# Model card\n\n{}\n\nIpse {} trained these from {} for {} steps ({}), by `recipe.json`.\n\n"
      "## Errors\n\nOn the people held out, of single samples: for a trait, the equal error rate "
      "of "
      "the embeddings.\n\n| Network | Error | Against forgeries |\n|---|--:|--:|\n",
      escaped(recipe.about), version(),
      recipe.start_from.empty() ? "noise" : "the pack " + escaped(recipe.start_from),
      recipe.steps(), outcome.device);
  for (const auto& [job, figures] : outcome.epochs.back()) {
    const auto [error, forgery_error] = figures.marks;
    text += std::format("| `{}` | {:.1f}% | {} |\n", outcome.networks.at(job), 100 * error,
                        forgery_error ? std::format("{:.1f}%", 100 * *forgery_error) : "");
  }
  for (const auto& [job, errors] : outcome.detector_errors) {
    text += std::format(
        "\nAt its threshold, {} turns away {:.1f}% of them, and misses {:.1f}% of the attacks.\n",
        job, 100 * errors.first, 100 * errors.second);
  }
  for (const auto& [job, epsilon] : outcome.epsilons) {
    text += std::format(
        "\nWhat this run added to the weights is ({:.2f}, {:g})-differentially private for each {} "
        "sample that it trained on. Those held out are not covered.\n",
        epsilon, recipe.dp_sgd.delta, job);
  }
  text +=
      "\n## Data\n\nA network can give away something of the people it learned from, and their "
      "data's terms may bind it.\nThose held out also calibrate a pack, whose rates hold for "
      "people "
      "and sensors like theirs.\n\n"
      "| Job | Set | People | Their samples | People held out | Unusable samples |\n"
      "|---|---|--:|--:|--:|--:|\n";
  for (const auto& [job, sources] : outcome.sources) {
    for (const auto& [name, people, samples, held_out, unusable] : sources) {
      text += std::format("| {} | {} | {} | {} | {} | {} |\n", job, escaped(name), people, samples,
                          held_out, unusable);
    }
  }
  return text;
}

}  // namespace ipse::training
