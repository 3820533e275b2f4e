#include "parser.hpp"

#include <algorithm>
#include <array>

#include "completion.hpp"
#include "files.hpp"
#include "output.hpp"

namespace ipse::cli {
namespace {

constexpr const char* overview = R"(Examples:
  ipse enrol alice --face a1.jpg a2.jpg --voice a1.wav
  ipse verify alice --face a3.jpg --voice a3.wav

Exit status: 0 accept or done, 1 reject, 2 error, 3 retry.)";

/// Whether any sample, ID or other argument of its own was given to the command.
bool has_arguments(const CLI::App& app) {
  if (const auto inner = app.get_subcommands(); !inner.empty()) return has_arguments(*inner[0]);
  return std::ranges::any_of(app.get_options(), [&](const CLI::Option* option) {
    return option->count() > 0 && option != app.get_help_ptr();
  });
}

}  // namespace

Parser::Parser() {
  app_.set_version_flag("--version", "ipse " + std::string(version()));
  app_.footer(overview);
  app_.require_subcommand(0, 1);
  add_shared_options(app_);
  add_enrol_command();
  add_people_commands();
  add_monitor_command();
  add_audit_command();
  add_key_commands();
  add_transfer_commands();
  add_encrypted_commands();
  add_stage_commands();
  add_model_commands();
  add_evaluate_command();
  add_leakage_and_calibration_commands();
  add_fuse_command();
  add_training_command();
  command("completion", nullptr, "Write the script that completes ipse's words in a shell",
          "completion bash > ~/.local/share/bash-completion/completions/ipse")
      ->add_option("SHELL", request_.format, "The shell")
      ->required()
      ->check(CLI::IsMember({"bash", "zsh", "fish"}));
}

std::optional<Request> Parser::parse(int argc, char** argv) {
  try {
    app_.parse(argc, argv);
  } catch (const CLI::Success& success) {
    // Status 0 means "accept", and an ID or a file's name can be "--help".
    const std::array deciding{verify, identify, compare, inspect, encrypted_decide};
    if (std::ranges::contains(deciding, request_.command) && has_arguments(app_)) {
      refuse("--help takes no other arguments, and an ID or file that begins with - needs --");
    }
    app_.exit(success);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    refuse(error.what());
  }
  if (app_.got_subcommand("completion")) {
    const std::string script = completion_script(app_, request_.format);
    Output(request_.json).print({.json = {{"script", script}}, .text = script});
    return std::nullopt;
  }
  if (request_.command == nullptr) refuse("no command was given");
  if (request_.command == enrol && !request_.names.empty()) request_.command = enrol_dataset;
  request_.options.fmr = FalseMatchRate(fmr_);
  if (!preset_.empty()) request_.options = with_preset(preset_, request_.options);
  request_.protocol.risk = request_.context.risk;
  collect_samples();
  check_combinations();
  // The trainer, which this program may hand over to, reads it for itself.
  if (request_.command != train && request_.command != perturb) {
    request_.options.passphrase = passphrase_of(request_);
  }
  if (request_.takeovers) request_.command = takeovers;
  request_.argv = argv;
  return std::move(request_);
}

void Parser::check_combinations() const {
  if (request_.command == enrol && request_.id.empty()) refuse("give an ID, or --dataset");
  if (request_.command == enrol_dataset && !request_.samples.empty()) {
    refuse("--dataset takes no samples beside it");
  }
  if (request_.json && request_.output == "-" && request_.command != encode) {
    refuse("--json needs standard output to itself; give a file");
  }
  if (request_.output == "-" &&
      (request_.command == export_people || request_.command == enrol_dataset)) {
    refuse("that needs a file, not -");
  }
  if (request_.command == evaluate) check_evaluation();
  if (request_.command == fuse && request_.output.empty() && request_.file.empty()) {
    refuse("give --fit to make a model, or --model to apply one");
  }
  if (request_.protocol.scores == "-" || request_.protocol.spoof_scores == "-") {
    refuse("scores need a file; the report goes to standard output");
  }
  if (request_.picture == "-") {
    refuse("--picture needs a file; the findings go to standard output");
  }
}

void Parser::refuse(const std::string& cause) const {
  std::string words;
  for (auto given = app_.get_subcommands(); !given.empty(); given = given[0]->get_subcommands()) {
    words += given[0]->get_name() + " ";
  }
  throw Error(ErrorCode::invalid_argument, cause + "; see ipse " + words + "--help");
}

void Parser::collect_samples() {
  std::vector<std::string> inputs = {request_.file, request_.second_file, request_.key,
                                     request_.passphrase_file, request_.new_passphrase};
  for (const auto& [trait, files] : files_) {
    for (const std::string& file : files) {
      request_.samples.push_back(Sample::from_file(trait, file).with_dpi(request_.dpi));
    }
    inputs.append_range(files);
  }
  if (std::ranges::count(inputs, "-") > 1) refuse("standard input can be only one of the files");
}

CLI::App* Parser::command(const char* name, Command run, const char* summary, const char* example,
                          CLI::App* parent) {
  CLI::App* added = (parent != nullptr ? parent : &app_)->add_subcommand(name, summary);
  added->footer(std::string("Example:\n  ipse ") + example);
  added->preparse_callback([this, run](std::size_t) { request_.command = run; });
  add_shared_options(*added);
  return added;
}

/// These may stand before the command or after it.
void Parser::add_shared_options(CLI::App& group) {
  Options& options = request_.options;
  const auto add = [&](const char* name, auto& value, const char* type, const char* help) {
    // An unset shell variable must not quietly choose the default store.
    group.add_option(name, value, help)
        ->type_name(type)
        ->group("SHARED OPTIONS")
        ->check(not_empty_);
  };
  add("--store", options.store, "FILE", "The store, or a postgresql:// URL [IPSE_STORE]");
  add("--keys", options.keys, "FOLDER", "Its keys, or a bundle of them [IPSE_KEYS]");
  add("--passphrase-file", request_.passphrase_file, "FILE",
      "For locked keys [IPSE_PASSPHRASE_FILE]");
  group.add_flag("--ask-passphrase", request_.ask_passphrase, "Ask for it on the terminal")
      ->group("SHARED OPTIONS");
  add("--models", options.models, "FOLDER", "Downloaded models [IPSE_MODELS]");
  add("--pack", options.pack, "PACK", "default, built-in, trunks, paper, a file or a folder");
  add("--fmr", fmr_, "RATE", "The false match rate to decide at [0.0001]");
  add("--threads", options.threads, "N", "The most threads to use [one a core]");
  group.add_flag("--json", request_.json, "Print one JSON object")->group("SHARED OPTIONS");
}

void Parser::add_id(CLI::App* to) {
  to->add_option("ID", request_.id, "The person")->required();
}

void Parser::add_dpi(CLI::App* to) {
  to->add_option("--dpi", request_.dpi, "Fingerprints' resolution [the file's, or by the ridges]")
      ->type_name("N")
      ->check(not_empty_);
}

void Parser::add_samples(CLI::App* to) {
  add_dpi(to);
  for (const TraitInfo& trait : traits()) {
    const std::string name(trait.name);
    to->add_option("--" + name, files_[name], std::string(trait.formats))
        ->type_name("FILE")
        ->group("SAMPLES (a pipe or - is a file)");
  }
  to->add_option("--video", files_[std::string(video_source)],
                 "MP4, MOV or WebM: a face and a voice")
      ->type_name("FILE")
      ->group("SAMPLES (a pipe or - is a file)");
}

void Parser::add_fuser(CLI::App* to, const char* help) {
  to->add_option("--fuser", request_.options.fuser, help)->type_name("NAME")->check(not_empty_);
}

void Parser::add_preset(CLI::App* to) {
  to->add_option("--preset", preset_, "nist-800-63b: no voice, liveness required, a lock")
      ->type_name("NAME")
      ->group("POLICY")
      ->check(not_empty_);
}

void Parser::add_policy(CLI::App* to) {
  Policy& policy = request_.options.policy;
  const auto add_traits = [&](const char* name, auto& value, const char* help) {
    to->add_option(name, value, help)->type_name("TRAIT")->delimiter(',')->group("POLICY");
  };
  add_fuser(to, "gbm, weighted, projection, transformer or sum [the pack's]");
  add_traits("--require", policy.require, "These are needed, and enough [all enrolled]");
  to->add_option("--at-least", policy.at_least, "Any N enrolled traits are enough")
      ->type_name("N")
      ->group("POLICY")
      ->check(CLI::Range(1UZ, traits().size()));
  add_traits("--exclude", policy.exclude, "Never look at these");
  to->add_option("--risk", request_.context.risk, "From 0 to 1, for the transformer [0]")
      ->type_name("X")
      ->group("POLICY");
}

void Parser::add_deciding_options(CLI::App* to) {
  add_policy(to);
  add_preset(to);
  Policy& policy = request_.options.policy;
  to->add_flag("--require-liveness", policy.require_liveness,
               "Accept only samples known to be of a live person")
      ->group("POLICY");
  to->add_flag("--vouch-live", request_.context.live,
               "An attendant or the sensor has checked that they are")
      ->group("POLICY");
  to->add_flag("--allow-reuse", policy.allow_reuse,
               "Accept a sample that was used before; for tests")
      ->group("POLICY");
  to->add_option("--lock-after", policy.lock_after, "Failures in a row that need an unlock")
      ->type_name("N")
      ->group("POLICY")
      ->check(CLI::PositiveNumber);
  to->add_flag("--explain", request_.explain, "Print scores; keep them from the person verified");
  to->add_flag("--allow-records", request_.options.allow_records,
               "Take records of minutiae, which anyone can write");
}

void Parser::add_idle(CLI::App* to) {
  option(to, "--idle", request_.patience.idle, "SECONDS",
         "With no evidence, ask to verify after this [600]");
}

void Parser::add_trait_and_file(CLI::App* to, const char* file_name, const char* file_help) {
  std::vector<std::string> names;
  if (to->get_name() != "encode") names.emplace_back(video_source);
  for (const TraitInfo& trait : traits()) {
    names.emplace_back(trait.name);
  }
  to->add_option("MODALITY", request_.trait, "The trait")->required()->check(CLI::IsMember(names));
  to->add_option(file_name, request_.file, file_help)->required();
  add_dpi(to);
}

void Parser::add_dataset_options(CLI::App* to) {
  to->add_option("--modality", request_.trait, "Keep only this trait; a folder needs it");
  to->add_option("--split", request_.split, "Keep only this split");
  if (to->get_option_no_throw("--dpi") == nullptr) add_dpi(to);
}

TraitInfo trait_info(std::string_view name) {
  const std::vector<TraitInfo> all = traits();
  const auto found = std::ranges::find(all, name, &TraitInfo::name);
  return found == all.end() ? TraitInfo{} : *found;
}

SecretBytes passphrase_of(const Request& request) {
  if (request.ask_passphrase) return ask_for("Passphrase: ");
  return request.passphrase_file.empty() ? SecretBytes{} : read_passphrase(request.passphrase_file);
}

std::optional<Request> parse_arguments(int argc, char** argv) {
  return Parser().parse(argc, argv);
}

}  // namespace ipse::cli
