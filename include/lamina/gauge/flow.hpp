#pragma once

#include <vector>

#include <lamina/gauge/force.hpp>
#include <lamina/gauge/observables.hpp>

namespace lamina::gauge {

/// The options of Flow::advance.
struct FlowOptions {
  /// The most by which a link may differ, after a step, from where a second-order step would put
  /// it.
  double tolerance = 1e-3;
  /// The flow time between two records. With 0 there is one after each step.
  double interval = 0;
};

/// E and Q at one flow time.
struct FlowRecord {
  /// Since the call began.
  double time = 0;
  CloverParts clover;
};

/// The gradient flow dU/dt = −TA(U Σ c Q) U of an action, by Lüscher's third-order Runge-Kutta
/// scheme. With wilson() it is the Wilson flow. On links with an anisotropy ξ, the paths of a
/// spatial link that step in time are weighed by ξ², as in MILC.
template <class Real, class Space = Kokkos::DefaultExecutionSpace>
class Flow {
 public:
  /// Allocates one field of momenta and two of 12-real links.
  Flow(const Space& exec, const Lattice& lattice, const Action& action = wilson());

  /// Advances the flow time by `steps` · `epsilon`. A step too long to be stable is split into
  /// equal parts. Collective; on one rank it neither waits nor allocates.
  void step(const Space& exec, Links<Real, Space>& links, double epsilon, int steps = 1);

  /// Advances the flow time by `time`, in steps that it chooses for the tolerance. Returns E and Q
  /// at the start, on the way and at the end. Collective, and waits.
  std::vector<FlowRecord> advance(const Space& exec, Links<Real, Space>& links, double time,
                                  const FlowOptions& options = {});

 private:
  struct State;
  detail::Owned<State> state_;
};

}  // namespace lamina::gauge
