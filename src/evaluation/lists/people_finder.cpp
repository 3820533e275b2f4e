#include "evaluation/lists/people_finder.hpp"

namespace ipse {

void PeopleFinder::add_sample(std::string_view name) {
  earlier_.push_back(names_.size());
  names_.emplace_back(name);
}

void PeopleFinder::add_trial(std::uint32_t a, std::uint32_t b, bool one_person) {
  prefixes_hold_ = prefixes_hold_ && (prefix_of(a) == prefix_of(b)) == one_person;
  if (!one_person) return;
  a = first_of(a);
  b = first_of(b);
  if (names_[b] < names_[a]) std::swap(a, b);
  earlier_[b] = a;
}

std::string PeopleFinder::person_of(std::uint32_t sample) {
  return prefixes_hold_ ? std::string(prefix_of(sample)) : names_[first_of(sample)];
}

std::string_view PeopleFinder::prefix_of(std::uint32_t sample) const {
  const std::string_view name = names_[sample];
  return name.substr(0, name.find(name.contains('/') ? '/' : '-', 1));
}

std::uint32_t PeopleFinder::first_of(std::uint32_t sample) {
  while (earlier_[sample] != sample) {
    sample = earlier_[sample] = earlier_[earlier_[sample]];
  }
  return sample;
}

}  // namespace ipse
