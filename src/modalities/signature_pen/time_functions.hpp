#pragma once

#include "modalities/signature_pen/resampling.hpp"

namespace ipse::signature_pen {

/// Position, velocity, direction, speed and pressure over time, a row each, on like scales.
class TimeFunctions {
 public:
  static constexpr Eigen::Index pressure_row = 7;

  explicit TimeFunctions(const Signature& signature);

  [[nodiscard]] bool has_pressure() const { return rows_.rows() > pressure_row; }
  [[nodiscard]] float seconds() const { return seconds_; }

  [[nodiscard]] Eigen::Ref<const RowMatrix> rows(bool with_pressure) const {
    return rows_.topRows(with_pressure ? rows_.rows() : pressure_row);
  }

  /// Tablets count y upwards and screens downwards, and files do not say which. This is a copy,
  /// turned over if that lies closer to `guide`.
  [[nodiscard]] TimeFunctions oriented_like(const TimeFunctions& guide) const;

 private:
  RowMatrix rows_;
  float seconds_;
};

}  // namespace ipse::signature_pen
