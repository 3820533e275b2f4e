#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ipse/ipse.hpp"

namespace ipse::cli {

enum class Status : std::uint8_t { done = 0, rejected = 1, error = 2, retry = 3 };

class Output;
struct Request;

using Command = Status (*)(const Request& request, const Output& output);

/// A parsed command line. Each command reads the members that it has options for.
struct Request {
  Command command = nullptr;
  Options options;
  bool json = false;
  bool explain = false;
  std::optional<double> dpi;

  std::string id;
  std::vector<Sample> samples;
  bool add = false;
  bool replace = false;
  bool identification = false;
  Context context;
  Patience patience;
  bool takeovers = false;
  AuditQuery audit;
  std::optional<std::int64_t> wrong_event;
  std::optional<int> prune_days;

  std::string passphrase_file;
  bool ask_passphrase = false;
  RotationOptions rotation;
  std::string key;  ///< A role's file, or another site's public bundle.
  std::string new_passphrase;
  bool unlocking = false;
  bool restore_removed = false;
  encrypted::Limits limits;

  std::string trait;
  std::string file;
  std::string second_file;
  std::string output;
  bool plain = false;
  std::string format;
  std::string label;
  std::string picture;

  std::vector<std::string> names;  ///< Models, data sets or score files.
  std::string split;
  Protocol protocol;
  std::vector<Limit> gates;
  bool fit_projection = false;
  bool force = false;
  std::string cache;
  std::optional<int> epochs;
  std::optional<std::uint64_t> seed;
  std::string adversarial;
  bool dp_sgd = false;
  char** argv = nullptr;

  [[nodiscard]] std::vector<Dataset> datasets() const {
    std::vector<Dataset> all;
    all.reserve(names.size());
    for (const std::string& path : names) {
      all.push_back({path, trait, split, dpi});
    }
    return all;
  }
};

/// Blank for a trait that this build lacks.
TraitInfo trait_info(std::string_view name);

/// From the file or the terminal that it names, if any.
SecretBytes passphrase_of(const Request& request);

/// Absent if help or the version was asked for, and printed. Throws `Error` on bad usage.
std::optional<Request> parse_arguments(int argc, char** argv);

}  // namespace ipse::cli
