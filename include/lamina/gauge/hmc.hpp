#pragma once

#include <cstdint>

#include <lamina/gauge/force.hpp>

namespace lamina::gauge {

/// Both are reversible and of second order. Omelyan's takes two forces a step instead of one, and
/// at equal cost has a much smaller error.
enum class Integrator { leapfrog, omelyan };

/// What an Hmc is made from.
struct HmcOptions {
  /// Must be set.
  double beta = 0;
  /// Use another for each independent chain.
  std::uint64_t seed = 0;
  /// The molecular-dynamics time of a trajectory, and the steps it is cut into.
  double length = 1;
  int steps = 20;
  Integrator integrator = Integrator::omelyan;
};

/// `always` leaves out the Metropolis test, to thermalise: from a cold or a hot start a large
/// lattice accepts nothing. It does not sample exp(−S).
enum class Accept { metropolis, always };

/// The outcome of one trajectory.
struct Trajectory {
  bool accepted = false;
  /// H at the end of the trajectory less H at its start.
  double delta_h = 0;
  /// S of the links that are left.
  double action = 0;
};

/// Hybrid Monte Carlo for the weight exp(−S). It keeps no state between trajectories: the links,
/// the options and the trajectory's number decide the rest of the chain. Calls are collective.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
class Hmc {
 public:
  /// Allocates one field of momenta and two of 12-real links.
  Hmc(const Space& exec, const Lattice& lattice, Action action, const HmcOptions& options);

  /// Refreshes the momenta, integrates, and accepts the new links or restores the old. Each
  /// trajectory of a chain needs its own `number`. Waits.
  Trajectory trajectory(const Space& exec, Links<Real, Space>& links, std::uint64_t number,
                        Accept accept = Accept::metropolis);

  /// The molecular dynamics alone, over `length`, which may be negative, in `options.steps` steps.
  /// On one rank it neither waits nor allocates.
  void integrate(const Space& exec, Links<Real, Space>& links, Momenta<Real, Space>& momenta,
                 double length);

 private:
  struct State;
  detail::Owned<State> state_;
};

}  // namespace lamina::gauge
