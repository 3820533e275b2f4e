#pragma once

#include <array>
#include <cstdint>

#include "modalities/signature_pen/resampling.hpp"

namespace ipse::signature_pen {

Series rate_of_change(const Series& values);

enum class Channels : std::uint8_t { plain, with_pressure, learned };

/// Position, velocity, direction, speed and pressure over time, a row each, on like scales; and
/// what a network made of the path, if one did.
class TimeFunctions {
 public:
  static constexpr Eigen::Index pressure_row = 7;

  /// `learned` is for the signature as it is, and turned over.
  explicit TimeFunctions(const Signature& signature, std::array<RowMatrix, 2> learned = {});

  [[nodiscard]] bool has_pressure() const { return rows_.rows() > pressure_row; }
  [[nodiscard]] float seconds() const { return seconds_; }

  [[nodiscard]] Eigen::Ref<const RowMatrix> rows(Channels channels) const {
    if (channels == Channels::learned) return learned_[0];
    return rows_.topRows(channels == Channels::with_pressure ? rows_.rows() : pressure_row);
  }

  /// Tablets count y upwards and screens downwards, and files do not say which. This is a copy,
  /// turned over if that lies closer to `guide`.
  [[nodiscard]] TimeFunctions oriented_like(const TimeFunctions& guide) const;

 private:
  RowMatrix rows_;
  std::array<RowMatrix, 2> learned_;
  float seconds_;
};

}  // namespace ipse::signature_pen
