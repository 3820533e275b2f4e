#pragma once

namespace ipse::training {

/// The ε of that many steps of DP-SGD, at `delta`. Each step takes each example with a chance of
/// `rate`, and its noise is `noise` times the clipping norm. By the Rényi divergence of the sampled
/// Gaussian mechanism (Mironov, Talwar and Zhang, 2019).
double epsilon_spent(double rate, double noise, int steps, double delta);

}  // namespace ipse::training
