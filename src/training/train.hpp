#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "ipse/evaluation.hpp"
#include "pack/pack.hpp"
#include "training/lesson.hpp"
#include "training/recipe.hpp"
#include "training/splitting.hpp"

namespace ipse::training {

struct EpochFigures {
  double loss = 0;
  Marks marks{};
};

using Epoch = std::map<std::string, EpochFigures>;  ///< For each job.
using Lessons = std::vector<std::unique_ptr<Lesson>>;

struct Request {
  Recipe recipe;
  std::vector<Dataset> datasets;
  std::filesystem::path output;   ///< A folder.
  std::filesystem::path cache{};  ///< Keeps the prepared samples for later runs.
  Options options{};
  std::function<void(int number, const Epoch& epoch)> on_epoch = [](int, const Epoch&) {};
  /// The pack's networks were just trained on this data, so only those held out of that may
  /// calibrate.
  bool follows_networks = false;
};

struct Outcome {
  std::string device;
  int resumed_at = 0;  ///< A step.
  std::vector<Epoch> epochs{};
  std::map<std::string, std::vector<SourceSummary>> sources{};  ///< For each job.
  std::map<std::string, std::string> networks{};                ///< The name of each job's.
  /// For each spoof detector: the shares of those held out that it turns away, and misses.
  std::map<std::string, std::pair<double, double>> detector_errors{};
  std::map<std::string, double> epsilons{};  ///< Of each job, under DP-SGD.
  std::filesystem::path pack{};              ///< Empty for the face finder.
};

inline constexpr std::string_view work_folder = "unfinished";

/// Throws unless the folder is new, empty or an unfinished run's. Stored records may name the
/// networks of a pack that is there, and other files are the user's.
void check_output(const std::filesystem::path& folder);

/// Those of the recipe's traits that the data has. Throws if there are none, or one could not be
/// calibrated.
std::vector<std::string> traits_to_train(const Recipe& recipe, const std::vector<SplitSet>& sets,
                                         const Pack& base);

/// Differs if a run would.
Digest identity_of(const Recipe& recipe, const std::vector<SplitSet>& sets);

/// Prepares, trains, exports and calibrates. Given the folder of a run that was cut short, it goes
/// on from the last checkpoint, to the same result. It never writes over a finished run.
Outcome train(const Request& request);

}  // namespace ipse::training
