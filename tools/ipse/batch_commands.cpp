#include <format>

#include "commands.hpp"
#include "output.hpp"

namespace ipse::cli {
namespace {

Result describe_takeovers(const TakeoverFigures& figures) {
  Result result{.json = {{"modality", figures.modality}}};
  std::vector<std::vector<std::string>> rows;
  const auto add = [&](const char* key, const char* label, const auto& value, std::string shown) {
    result.json[key] = value;
    rows.push_back({label, std::move(shown)});
  };
  const auto count = [&](const char* key, const char* label, std::size_t value) {
    add(key, label, value, std::to_string(value));
  };
  const auto number = [&](const char* key, const char* label, std::optional<double> value) {
    add(key, label, or_null(value), value ? std::format("{:.2f}", *value) : "never");
  };
  const auto alarms = static_cast<double>(figures.false_alarms);
  const double detected =
      static_cast<double>(figures.detected) / static_cast<double>(figures.takeovers);
  count("owners", "  owners", figures.owners);
  count("takeovers", "  takeovers", figures.takeovers);
  add("detection_rate", "  detected", detected, percent(detected));
  number("median_seconds", "  seconds to detect half", figures.seconds.median);
  number("seconds_95", "  seconds to detect 95%", figures.seconds.most);
  number("owner_hours", "  hours of owners alone", figures.owner_hours);
  count("false_alarms", "  false alarms", figures.false_alarms);
  number("false_alarms_an_hour", "  false alarms an hour", alarms / figures.owner_hours);
  if (figures.owner_presses > 0) {
    number("median_presses", "  presses to detect half", figures.presses.median);
    number("presses_95", "  presses to detect 95%", figures.presses.most);
    number("false_alarms_in_10000_presses", "  false alarms in 10,000 presses",
           1e4 * alarms / static_cast<double>(figures.owner_presses));
  }
  result.text = std::format("\n{}\n{}", figures.modality, tabulate(rows, true));
  return result;
}

}  // namespace

Status list_models(const Request& request, const Output& output) {
  Result result{.json = {{"models", Json::array()}}};
  for (const ModelInfo& model : ipse::list_models(request.options)) {
    result.json["models"].push_back({{"name", model.name},
                                     {"job", model.job},
                                     {"licence", model.licence},
                                     {"training_data", model.training_data},
                                     {"url", model.url},
                                     {"sha256", model.sha256},
                                     {"file", model.file.string()},
                                     {"present", model.present}});
    std::vector<std::vector<std::string>> rows{
        {"  licence", model.licence},
        {"  trained on", model.training_data},
        {"  from", model.url.empty() ? "Ipse itself" : model.url}};
    if (!model.url.empty()) {
      rows.push_back({model.present ? "  present" : "  not fetched", model.file.string()});
    }
    result.text += std::format("{}: {}\n{}", model.name, model.job, tabulate(rows, false));
  }
  output.print(result);
  return Status::done;
}

Status fetch_models(const Request& request, const Output& output) {
  std::vector<std::string> names = request.names;
  if (names.empty()) {
    for (const ModelInfo& model : ipse::list_models(request.options)) {
      if (!model.url.empty()) names.push_back(model.name);
    }
  }
  Result result{.json = {{"ready", names}}};
  for (const std::string& name : names) {
    fetch_model(name, request.options);
    result.text += name + " is ready\n";
  }
  output.print(result);
  return Status::done;
}

Status takeovers(const Request& request, const Output& output) {
  const auto [unusable, all] = evaluate_takeovers(
      request.datasets().at(0), request.protocol.references, request.options, request.patience);
  warn_of(unusable);
  Result result{.json = {{"unusable", unusable}, {"takeovers", Json::array()}},
                .text = "streams spliced from two people's samples\n"};
  for (const TakeoverFigures& figures : all) {
    const Result described = describe_takeovers(figures);
    result.json["takeovers"].push_back(described.json);
    result.text += described.text;
  }
  output.print(result);
  return Status::done;
}

Status leakage(const Request& request, const Output& output) {
  const auto [trait, training_samples, test_samples, all] =
      evaluate_leakage(request.datasets(), request.options);
  Json figures = Json::array();
  std::vector<std::vector<std::string>> rows{
      {trait, "EER", "LLR error", "D_sys", "embeddings recovered", "samples recovered"}};
  for (const auto& [scheme, eer, llr_error, linkability, embeddings, samples] : all) {
    figures.push_back({{"scheme", scheme},
                       {"eer", eer},
                       {"llr_error", or_null(llr_error)},
                       {"linkability", linkability},
                       {"embeddings_recovered", embeddings},
                       {"samples_recovered", or_null(samples)}});
    rows.push_back({"  " + scheme, percent(eer), llr_error ? std::format("{:.2g}", *llr_error) : "",
                    std::format("{:.3f}", linkability), percent(embeddings), percent(samples)});
  }
  output.print(
      {.json = {{"modality", trait},
                {"training_samples", training_samples},
                {"test_samples", test_samples},
                {"figures", figures}},
       .text = std::format("inverters trained on {} samples, and tried on {} of other people\n{}",
                           training_samples, test_samples, tabulate(rows, true))});
  return Status::done;
}

}  // namespace ipse::cli
