#include "modalities/retina/registration.hpp"

#include <Eigen/Cholesky>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "modalities/retina/parameters.hpp"
#include "modalities/retina/voting.hpp"
#include "signal/vectors.hpp"

namespace ipse::retina {
namespace {

using namespace parameters;

constexpr int terms = 5;
constexpr float least_alignment = 0.94F;  // The cosine of 20 degrees.

/// The retina is curved, so a shift of gaze bends the picture. With z the place over the field's
/// radius, the mapping is a sum of these terms, each times a complex number.
std::array<Point, terms> terms_at(Point place) {
  const Point z = place * (2.0F / field_side);
  return {1, z, std::conj(z), z * z, squared(z)};
}

class Registration {
 public:
  Registration(const Chart& a, const Chart& b, const Pose& pose)
      : a_(a), b_(b), mapping_{pose.shift, pose.turn * (field_side / 2.0F)} {}

  /// One step of iterated closest points, each free to slide along its vessel.
  void refine(float reach, std::size_t stride) {
    using Vector = Eigen::Matrix<float, 2 * terms, 1>;
    Eigen::Matrix<float, 2 * terms, 2 * terms> normal = decltype(normal)::Identity() * 0.1F;
    Vector target = Vector::Zero();
    std::ignore = visit(stride, [&](const auto& values, Point normal_of_b, float off) {
      const float weight = positive(1 - off * off / (reach * reach));
      if (weight == 0) return;
      Vector row;
      for (int k = 0; k < terms; ++k) {
        const Point slope = std::conj(values[k]) * normal_of_b;
        row.segment<2>(2 * k) << slope.real(), slope.imag();
      }
      normal.noalias() += (weight * weight * row) * row.transpose();
      target += weight * weight * off * row;
    });
    // All but the turn, scale and shift are held near zero, the more so while the fit is loose.
    for (int k = 2; k < terms; ++k) {
      const float stiffness = bend_stiffness * reach;
      normal.diagonal().segment<2>(2 * k).array() += stiffness;
      target.segment<2>(2 * k) -=
          stiffness * Eigen::Vector2f(mapping_[k].real(), mapping_[k].imag());
    }
    const Vector change = normal.llt().solve(target);
    for (int k = 0; k < terms; ++k) {
      mapping_[k] += Point(change[2 * k], change[2 * k + 1]);
    }
  }

  [[nodiscard]] float score() const {
    float hits = 0;
    const float overlap = visit(1, [&](const auto&, Point, float off) {
      hits += positive(1 - off * off / (on_vessel * on_vessel));
    });
    // A mapping that shrinks `a` onto a few vessels proves nothing.
    const float scale = std::sqrt(squared(mapping_[1])) * 2 / field_side;
    const bool plausible = scale > 0.75F && scale < 1 / 0.75F;
    return plausible ? (hits - chance * overlap) / std::sqrt(overlap + 100) : 0;
  }

 private:
  /// Calls `take` for each point of `a` that lands beside a vessel of `b` that runs its way, with
  /// its distance across that vessel. Gives the number that land within `b`.
  template <class Take>
  [[nodiscard]] float visit(std::size_t stride, Take take) const {
    const Point turn = unit(mapping_[1]);
    float overlap = 0;
    for (std::size_t i = 0; i < a_.sites().size(); i += stride) {
      const Chart::Site& site = a_.sites()[i];
      const auto values = terms_at(site.place);
      Point moved;
      for (int k = 0; k < terms; ++k) {
        moved += mapping_[k] * values[k];
      }
      const Chart::Site* mate = b_.nearest(moved);
      if (mate == nullptr) continue;
      ++overlap;
      const Point offset = (mate->place - moved) * std::conj(mate->normal);
      const bool beside = std::abs(offset.imag()) < spacing &&
                          std::abs(dot(site.normal * turn, mate->normal)) > least_alignment;
      if (beside) take(values, mate->normal, offset.real());
    }
    return overlap;
  }

  const Chart& a_;
  const Chart& b_;
  std::array<Point, terms> mapping_;
};

}  // namespace

float match(const Chart& a, const Chart& b) {
  float best = 0;
  for (const Pose& pose : vote(a, b)) {
    Registration registration(a, b, pose);
    for (const float reach : {12.0F, 10.0F, 8.0F, 6.0F, 4.0F, 3.0F}) {
      registration.refine(reach, 2);
    }
    best = std::max(best, registration.score());
  }
  return best;
}

}  // namespace ipse::retina
