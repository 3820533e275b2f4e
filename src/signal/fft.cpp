#include "signal/fft.hpp"

#include <unsupported/Eigen/FFT>

#include <complex>
#include <mutex>

namespace ipse {
namespace {

// FFTW may run plans on many threads, but make and destroy them on only one.
std::mutex& planner_mutex() {
  static std::mutex mutex;
  return mutex;
}

}  // namespace

struct PowerSpectrum::State {
  Eigen::FFT<float> fft{{}, Eigen::FFT<float>::HalfSpectrum};
  Series input;
  Eigen::Array<std::complex<float>, 1, Eigen::Dynamic> spectrum;
  Series power;
};

PowerSpectrum::PowerSpectrum(Eigen::Index size) : state_(std::make_unique<State>()) {
  state_->input.setZero(size);
  state_->spectrum.resize(size / 2 + 1);
  // Eigen plans on first use, without timing, and keeps the plan while the buffers stay.
  const std::scoped_lock lock(planner_mutex());
  state_->fft.fwd(state_->spectrum.data(), state_->input.data(), size);
}

PowerSpectrum::~PowerSpectrum() {
  const std::scoped_lock lock(planner_mutex());
  state_.reset();
}

const Series& PowerSpectrum::operator()(const Series& frame) {
  auto& [fft, input, spectrum, power] = *state_;
  input.head(frame.size()) = frame;
  input.tail(input.size() - frame.size()).setZero();
  fft.fwd(spectrum.data(), input.data(), input.size());
  power = spectrum.abs2();
  return power;
}

}  // namespace ipse
