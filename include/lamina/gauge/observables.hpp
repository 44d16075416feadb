#pragma once

// Each call is collective, waits for `exec`, sums in double and gives the same bits every run.
// It throws if its result is not finite, or if an earlier call has spoilt the links.

#include <Kokkos_Complex.hpp>

#include <lamina/gauge/action.hpp>
#include <lamina/gauge/links.hpp>
#include <lamina/gauge/momenta.hpp>

namespace lamina::gauge {

/// Means of Re Tr W / 3 over the three planes without time, and the three with it.
struct Plaquettes {
  double spatial = 0;
  double temporal = 0;
};

/// From the clover-leaf field strength F, which is anti-Hermitian and traceless.
struct Clover {
  /// The mean over sites of −Σ_{μ<ν} Tr F_μν².
  double energy_density = 0;
  /// −Σ_x ε_μνρσ Tr(F_μν F_ρσ) / 32π², with ε_xyzt = 1.
  double topological_charge = 0;
};

template <class Real, class Space>
Plaquettes plaquettes(const Space& exec, const Links<Real, Space>& links);

/// The mean of Re Tr W / 3 over all six planes.
template <class Real, class Space>
double plaquette(const Space& exec, const Links<Real, Space>& links) {
  const Plaquettes means = plaquettes(exec, links);
  return (means.spatial + means.temporal) / 2;
}

/// The mean of Re Tr W / 3 over the twelve 2×1 loops of each site.
template <class Real, class Space>
double rectangle(const Space& exec, const Links<Real, Space>& links);

/// The mean of Re Tr U / 3.
template <class Real, class Space>
double link_trace(const Space& exec, const Links<Real, Space>& links);

/// The mean of Tr L / 3 over the straight lines L that wind once round `axis`.
template <class Real, class Space>
Kokkos::complex<double> polyakov_loop(const Space& exec, const Links<Real, Space>& links,
                                      int axis = 3);

/// β Σ c · (1 − Re Tr W / 3).  With an anisotropy ξ, c has a factor 1/ξ if the loop is purely
/// spatial, and ξ if not.
template <class Real, class Space>
double action_value(const Space& exec, const Links<Real, Space>& links, const Action& action,
                    double beta);

/// −Σ Tr P² / 2, which is 4 a link on average after a refresh.
template <class Real, class Space>
double kinetic_energy(const Space& exec, const Momenta<Real, Space>& momenta);

template <class Real, class Space>
Clover clover(const Space& exec, const Links<Real, Space>& links);

}  // namespace lamina::gauge
