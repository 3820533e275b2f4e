#pragma once

#include "modalities/retina/vessels.hpp"

namespace ipse::retina {

/// One eye's vessels, ready for many comparisons.
class Chart {
 public:
  struct Site {
    Point place;
    Point normal;
    float angle;
  };

  explicit Chart(const Vessels& vessels);

  [[nodiscard]] std::span<const Site> sites() const { return sites_; }
  /// Some of the clearer ones, by rising angle.
  [[nodiscard]] std::span<const Site> voters() const { return voters_; }

  /// Null where none is near, as beyond the field.
  [[nodiscard]] const Site* nearest(Point place) const;

 private:
  Secret<Site> sites_;
  Secret<Site> voters_;
  Secret<std::int16_t> nearest_;
};

}  // namespace ipse::retina
