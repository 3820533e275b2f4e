#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace ipse {

/// Applied to a unit embedding before comparing: `centre` is taken off, and then its part along
/// each of `directions`, whose squared lengths are the shares removed. May be empty.
struct Projection {
  std::vector<float> centre;
  std::vector<std::vector<float>> directions;
};

/// What one encoder's scores mean, with one number of references.
struct Calibration {
  /// The LLR that skilled forgeries rarely reach, in comparisons of one quality.
  struct ForgeryBar {
    double quality = 0;
    double llr = 0;
  };

  /// The false match rates that `tail` describes, as powers of ten.
  static constexpr std::array<double, 14> tail_rates = {-0.02, -0.15, -0.3, -0.6, -1,   -1.5, -2,
                                                        -2.5,  -3,    -3.5, -4,   -4.5, -5,   -6};

  int references = 1;
  // The LLR is slope * score + offset. Each of the two is a constant, plus a weight for the poorer
  // side's quality, plus one for the better side's.
  std::array<double, 3> slope{};
  std::array<double, 3> offset{};
  std::array<double, tail_rates.size()> tail{};  ///< The LLR that impostors reach at each rate.
  /// Poor samples spread impostors wider: the tail lies this much higher at quality 0 than at 1.
  double tail_shift = 0;
  std::vector<ForgeryBar> forgery_bars;  ///< By rising quality.
};

struct EncoderTuning {
  Projection projection;
  std::vector<Calibration> calibrations;  ///< For 1, 2, 3... references, with no gaps.
};

/// Which encoders to use, and all that was fitted for them. docs/formats.md describes the file.
struct Pack {
  std::map<std::string, std::string> encoder_of_trait;  ///< For new enrolments.
  std::map<std::string, EncoderTuning> encoders;
  std::filesystem::path folder;  ///< Holds the networks that are not shipped.

  /// By a shipped pack's name, or from a file.
  static Pack load(const std::string& name_or_path);
  [[nodiscard]] std::string to_json() const;
  /// Copies those networks, so that the pack works from a file in another folder.
  void copy_networks_to(const std::filesystem::path& other) const;

  /// Throws if the pack lacks the encoder.
  [[nodiscard]] const EncoderTuning& tuning(const std::string& encoder) const;
};

}  // namespace ipse
