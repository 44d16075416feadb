#include "gauge/dynamics/flow_stability.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <numbers>

#include "gauge/paths/steps.hpp"

namespace lamina::gauge::detail {
namespace {

using Momentum = std::array<double, 4>;
/// Over the four directions of a link.
using Response = std::array<std::array<std::complex<double>, 4>, 4>;

/// A third-order scheme damps a wave of rate λ while ελ is below the root of 1 − z + z²/2 − z³/6 =
/// −1.
constexpr double stable_product = 2.5127453266183286;
constexpr double safety = 0.8;

/// The flow's weight of a loop in the force on a link, split evenly between two links so that the
/// response is Hermitian.
double root_weight(const Loop& loop, int step, double anisotropy) {
  const double in_action = std::pow(anisotropy, anisotropy_power(loop.steps, Weighing::action));
  return std::sqrt(is_spatial(step) ? in_action * anisotropy : in_action / anisotropy);
}

/// No wave decays faster than if all terms of the force on a link had the same phase.
double rate_bound(const Action& action, double anisotropy) {
  std::array<double, 4> rates{};
  for (const Loop& loop : action.loops()) {
    for (const int step : loop.steps) {
      rates[axis_of(step)] += std::abs(loop.coefficient) *
                              std::pow(root_weight(loop, step, anisotropy), 2) *
                              static_cast<double>(loop.steps.size());
    }
  }
  return std::ranges::max(rates);
}

/// The largest |eigenvalue| of a Hermitian matrix, from the norm of its 1024th power.
double spectral_radius(Response matrix) {
  double radius = 1;
  for (int squarings = 0; squarings <= 10; ++squarings) {
    double norm = 0;
    for (int i = 0; i < 16; ++i) norm += std::norm(matrix[i / 4][i % 4]);
    if (norm == 0) return 0;
    radius *= std::pow(norm, std::ldexp(0.5, -squarings));
    Response square{};
    for (int i = 0; i < 64; ++i)
      square[i / 16][i % 4] += matrix[i / 16][i / 4 % 4] * matrix[i / 4 % 4][i % 4] / norm;
    matrix = square;
  }
  return radius;
}

class PlaneWaves {
 public:
  PlaneWaves(const Action& action, double anisotropy) : loops_(action.loops()) {
    for (const Loop& loop : loops_)
      weights_.push_back({root_weight(loop, 0, anisotropy), root_weight(loop, 3, anisotropy)});
  }

  /// The rate of the fastest polarisation.
  double rate(const Momentum& momentum) const {
    std::array<std::complex<double>, 4> hop;
    for (int axis = 0; axis < 4; ++axis) hop[axis] = std::polar(1.0, momentum[axis]);
    Response response{};
    for (std::size_t l = 0; l < loops_.size(); ++l) {
      // The loop's flux is the sum of these times the wave's four amplitudes.
      std::array<std::complex<double>, 4> flux{};
      std::complex<double> phase = 1;
      for (const int step : loops_[l].steps) {
        const int axis = axis_of(step);
        if (is_backward(step)) phase *= std::conj(hop[axis]);
        flux[axis] += weights_[l][axis / 3] * (is_backward(step) ? -phase : phase);
        if (!is_backward(step)) phase *= hop[axis];
      }
      for (int i = 0; i < 16; ++i)
        response[i / 4][i % 4] += loops_[l].coefficient * std::conj(flux[i / 4]) * flux[i % 4];
    }
    return spectral_radius(response);
  }

 private:
  const std::vector<Loop>& loops_;
  /// For a spatial link, and for one in time.
  std::vector<std::array<double, 2>> weights_;
};

/// Searches a grid of momenta, then climbs from its best point. The grid resolves loops that reach
/// two links; longer ones get the bound.
double fastest_rate(const Action& action, double anisotropy) {
  for (const Loop& loop : action.loops()) {
    if (std::ranges::max(reach_of(loop.steps)) > 2) return rate_bound(action, anisotropy);
  }
  const PlaneWaves waves(action, anisotropy);
  double fastest = 0;
  Momentum best{};
  const auto visit = [&](const Momentum& momentum) {
    const double rate = waves.rate(momentum);
    if (rate <= fastest) return;
    fastest = rate;
    best = momentum;
  };
  constexpr double spacing = std::numbers::pi / 3;
  // Opposite momenta have the same rates, so the last component stays in [0, π].
  for (int i = 0; i < 6 * 6 * 6 * 4; ++i) {
    const std::array<int, 4> point{i % 6, i / 6 % 6, i / 36 % 6, i / 216};
    visit({point[0] * spacing, point[1] * spacing, point[2] * spacing, point[3] * spacing});
  }
  for (int halvings = 1; halvings <= 6; ++halvings) {
    for (int move = 0; move < 16; ++move) {
      Momentum moved = best;
      moved[move / 2 % 4] += std::ldexp(move % 2 == 0 ? spacing : -spacing, -halvings);
      visit(moved);
    }
  }
  return fastest;
}

}  // namespace

double FlowStability::parts_of(double epsilon, double anisotropy) {
  if (anisotropy != anisotropy_) {
    // Most steps are so short that the bound saves the search.
    const double most_parts =
        std::ceil(epsilon * rate_bound(action_, anisotropy) / (safety * stable_product));
    if (most_parts <= 1 || !std::isfinite(most_parts)) return std::max(most_parts, 1.0);
  }
  return std::max(1.0, std::ceil(epsilon / longest_step(anisotropy)));
}

double FlowStability::longest_step(double anisotropy) {
  if (anisotropy != anisotropy_) fastest_rate_ = fastest_rate(action_, anisotropy);
  anisotropy_ = anisotropy;
  return safety * stable_product / fastest_rate_;
}

}  // namespace lamina::gauge::detail
