#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ipse {
struct Viewer;
}

/// docs/training.md describes each member.
namespace ipse::training {

inline constexpr std::string_view heads_network = "trunks";
inline constexpr std::string_view fusion_network = "fusion";
inline constexpr std::string_view spoof_network = "spoof";
inline constexpr std::string_view trust_network = "trust";
inline constexpr std::string_view transform_network = "transform";

namespace architectures {
inline constexpr std::string_view trunks = "trunks";
inline constexpr std::string_view ocnn = "ocnn";
inline constexpr std::string_view resnet = "resnet";
inline constexpr std::string_view qresnet = "qresnet";
inline constexpr std::string_view p1dwcbinet = "p1dwcbinet";
}  // namespace architectures

/// The weight of each part of a trait's loss.
struct Loss {
  double angular_margin = 0;
  double contrastive = 0;
  double distillation = 0;
  double alignment = 0;
  double softmax = 0;

  [[nodiscard]] std::map<std::string, double> by_name() const;
  /// That of the parts which compare a batch's examples with each other.
  [[nodiscard]] double within_batch() const { return angular_margin + contrastive + alignment; }
};

/// The most that each change may be. 0 leaves it out.
struct Augmentation {
  double lighting = 0;
  double rotation = 0;
  double scale = 0;
  double crop = 0;
  double elastic = 0;
  double cover = 0;
  double blur = 0;
  bool flip = false;
  double restyle = 0;
  double noise = 0;
  double gain = 0;
  double stretch = 0;
  double pitch = 0;
  double echo = 0;
  double spec_augment = 0;

  [[nodiscard]] std::map<std::string, double> by_name() const;
};

struct TraitRecipe {
  std::string architecture{architectures::trunks};
  std::string input{};
  int people = 16;
  int samples = 2;
  int forgeries = 0;
  double imitations = 0;
  int generated = 0;
  Loss loss{};
  Augmentation augment{};
};

struct CheckRecipe {
  int batch = 64;
  double imitations = 0;
  double turned_away = 0.005;
};

/// The weights of a transform's losses, and the reconstruction's error that is enough.
struct Privacy {
  double utility = 1;
  double reconstruction = 10;
  double floor = 0.2;
};

struct Adversarial {
  int steps = 0;  ///< 0 leaves it out.
  double budget = 0.02;
  double share = 0.5;
};

// The transformer framework's settings, as are the defaults of DP-SGD.
inline constexpr Adversarial fgsm{.steps = 1, .budget = 0.03};
inline constexpr Adversarial pgd{.steps = 10, .budget = 0.02};

struct DpSgd {
  bool on = false;
  double noise = 0.8;
  double clip = 1.5;
  int batch = 256;
  double delta = 1e-5;
};

struct Recipe {
  std::string about{};
  std::string network{heads_network};
  int depth = 1;
  bool shared = true;
  std::string start_from{};
  std::uint64_t seed = 1;
  int epochs = 10;
  int steps_per_epoch = 100;
  double learning_rate = 0.005;
  double weight_decay = 0.1;
  double validation_share = 0.15;
  std::map<std::string, TraitRecipe> traits{};
  std::vector<std::string> fusers{};
  bool scores = true;
  std::map<std::string, CheckRecipe> checks{};
  Privacy privacy{};
  Adversarial adversarial{};
  DpSgd dp_sgd{};
  std::vector<Recipe> then{};

  /// By a shipped recipe's name, or from a file. Throws for a key that it does not know.
  static Recipe load(const std::string& name_or_path);
  /// Throws for a value out of range.
  void check() const;
  /// Switches DP-SGD on, and gives the softmax the weight of the losses that it cannot have.
  void use_dp_sgd();
  /// Of a trait's `input`. Throws if it has none such.
  [[nodiscard]] const Viewer& viewer_of(const std::string& trait) const;
  [[nodiscard]] std::string to_json() const;
  [[nodiscard]] bool is_against_attacks() const {
    return network == spoof_network || network == trust_network;
  }
  [[nodiscard]] int steps() const { return epochs * steps_per_epoch; }
};

}  // namespace ipse::training
