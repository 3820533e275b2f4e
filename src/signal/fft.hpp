#pragma once

#include <memory>

#include "signal/matrix.hpp"

namespace ipse {

/// Power spectra of real frames of one size. Use one object a thread.
class PowerSpectrum {
 public:
  explicit PowerSpectrum(Eigen::Index size);
  ~PowerSpectrum();
  PowerSpectrum(const PowerSpectrum&) = delete;
  PowerSpectrum& operator=(const PowerSpectrum&) = delete;

  /// `frame` is padded with zeros. The result has `size / 2 + 1` bins, and lasts until the next
  /// call.
  const Series& operator()(const Series& frame);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ipse
