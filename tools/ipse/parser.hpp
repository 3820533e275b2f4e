#pragma once

#include <CLI/CLI.hpp>

#include <map>

#include "commands.hpp"

namespace ipse::cli {

/// The command line's grammar.
class Parser {
 public:
  Parser();

  std::optional<Request> parse(int argc, char** argv);

 private:
  [[noreturn]] void refuse(const std::string& cause) const;
  void check_combinations() const;
  void check_evaluation() const;
  void collect_samples();

  CLI::App* command(const char* name, Command run, const char* summary, const char* example,
                    CLI::App* parent = nullptr);
  /// One that takes a value, which may not be empty.
  template <class Value>
  CLI::Option* option(CLI::App* to, const char* name, Value& value, const char* type,
                      const char* help) {
    return to->add_option(name, value, help)->type_name(type)->check(not_empty_);
  }

  // Options that several commands have.
  void add_shared_options(CLI::App& group);
  void add_id(CLI::App* to);
  void add_dpi(CLI::App* to);
  void add_samples(CLI::App* to);
  void add_fuser(CLI::App* to, const char* help);
  void add_preset(CLI::App* to);
  void add_policy(CLI::App* to);
  void add_deciding_options(CLI::App* to);
  void add_idle(CLI::App* to);
  void add_trait_and_file(CLI::App* to, const char* file_name, const char* file_help);
  void add_dataset_options(CLI::App* to);

  void add_enrol_command();
  void add_people_commands();
  void add_monitor_command();
  void add_audit_command();
  void add_key_commands();
  void add_transfer_commands();
  void add_encrypted_commands();
  void add_stage_commands();
  void add_model_commands();
  void add_evaluate_command();
  void add_trial_options(CLI::App* to);
  void add_limits(CLI::App* to);
  void add_leakage_and_calibration_commands();
  void add_fuse_command();
  void add_training_command();

  CLI::App app_{"Ipse: is this the enrolled person?", "ipse"};
  CLI::Validator not_empty_{
      [](const std::string& value) { return value.empty() ? "it is empty" : ""; }, ""};
  Request request_;
  std::string preset_;
  double fmr_ = FalseMatchRate().value();
  std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace ipse::cli
