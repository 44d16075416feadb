#pragma once

#include <lamina/gauge/force.hpp>

namespace lamina::gauge {

/// The gradient flow dU/dt = −TA(U Σ c Q) U of an action, by Lüscher's third-order Runge-Kutta
/// scheme. With wilson() it is the Wilson flow. On links with an anisotropy ξ, the paths of a
/// spatial link that step in time are weighed by ξ², as in MILC.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
class Flow {
 public:
  /// Allocates one field of momenta.
  Flow(const Space& exec, const Lattice& lattice, const Action& action = wilson());

  /// Advances the flow time by `steps` · `epsilon`. A step too long to be stable is split into
  /// equal parts. Collective; on one rank it neither waits nor allocates.
  void step(const Space& exec, Links<Real, Space>& links, double epsilon, int steps = 1);

 private:
  struct State;
  detail::Owned<State> state_;
};

}  // namespace lamina::gauge
