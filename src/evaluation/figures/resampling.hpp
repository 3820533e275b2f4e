#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "core/parallel.hpp"
#include "ipse/figures.hpp"

namespace ipse {

/// How many times each person counts.
using Weights = std::span<const std::uint8_t>;

/// Seeded draws, with replacement, of as many people as there are. One person's trials are alike,
/// so drawing trials instead would give intervals that are too narrow.
class Resamples {
 public:
  Resamples(std::size_t people, unsigned threads);

  [[nodiscard]] Weights each_once() const { return each_once_; }

  /// What `find` makes of each draw. Nothing, if it would rest on too few `people`.
  template <class Find>
  [[nodiscard]] auto of_each(std::size_t people, const Find& find) const {
    std::vector<decltype(find(each_once()))> found(people < fewest_people ? 0 : draws_.size());
    parallel_for(found.size(), threads_, [&](std::size_t k) { found[k] = find(draws_[k]); });
    return found;
  }

 private:
  static constexpr std::size_t fewest_people = 5;

  unsigned threads_;
  std::vector<std::uint8_t> each_once_;
  std::vector<std::vector<std::uint8_t>> draws_;
};

/// `measure` with its value and interval. Values that are not numbers are left out.
Measure with_values(Measure measure, double value, std::vector<double> resampled);

/// Marks a share of errors as rough if they are few. With none, resampling shows no doubt, so the
/// interval is widened to three errors.
Measure as_error_rate(Measure measure);

/// Something found from the trials as they are, and again from each draw of people.
template <class Found>
struct Estimates {
  Found exact{};
  std::vector<Found> resampled{};

  [[nodiscard]] Measure measure(Measure named,
                                const std::function<double(const Found&)>& value) const {
    std::vector<double> values;
    values.reserve(resampled.size());
    for (const Found& one : resampled) {
      values.push_back(value(one));
    }
    return with_values(std::move(named), value(exact), std::move(values));
  }
};

/// The mean of numbers that each belong to a person.
class MeanByPerson {
 public:
  void add(std::uint32_t person, double value);
  [[nodiscard]] bool empty() const { return sums_.empty(); }
  [[nodiscard]] Measure measure(Measure named, const Resamples& resamples) const;

 private:
  struct Sum {
    double total = 0;
    std::size_t count = 0;
  };

  std::map<std::uint32_t, Sum> sums_;
};

}  // namespace ipse
