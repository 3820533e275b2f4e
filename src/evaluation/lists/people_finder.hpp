#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ipse {

/// Works out whose each sample is, where only trials are labelled. A name's first folder, or its
/// part before a hyphen, is the person unless a trial says otherwise. Then genuine trials chain
/// samples into people, each named after the first of them in alphabetical order.
class PeopleFinder {
 public:
  /// Samples are numbered as they are added.
  void add_sample(std::string_view name);
  void add_trial(std::uint32_t a, std::uint32_t b, bool one_person);
  [[nodiscard]] std::string person_of(std::uint32_t sample);

 private:
  [[nodiscard]] std::string_view prefix_of(std::uint32_t sample) const;
  std::uint32_t first_of(std::uint32_t sample);

  std::vector<std::string> names_;
  std::vector<std::uint32_t> earlier_;  ///< Another sample of the same person, or itself.
  bool prefixes_hold_ = true;
};

}  // namespace ipse
