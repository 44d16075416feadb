#pragma once

// Each call is collective, waits for `exec`, sums in double and gives the same bits every run.
// It throws if its result is not finite, or if an earlier call has spoilt the links.

#include <Kokkos_Complex.hpp>
#include <vector>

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

/// The same, with the energy density in its parts from the three planes without time and with it.
struct CloverParts {
  double spatial_energy = 0;
  double temporal_energy = 0;
  double topological_charge = 0;

  [[nodiscard]] double energy_density() const { return spatial_energy + temporal_energy; }
};

/// Means of Re Tr W / 3 over the r × t rectangles whose side r lies along an axis of space.
struct WilsonLoops {
  int largest_r = 0;
  int largest_t = 0;
  /// With t fastest.
  std::vector<double> values;

  /// Both count from 1.
  double operator()(int r, int t) const {
    detail::require(r >= 1 && r <= largest_r && t >= 1 && t <= largest_t,
                    "lamina::gauge::WilsonLoops", "(r, t)", std::array{r, t}, "was not measured");
    return values[offset(t - 1, r - 1, largest_t)];
  }
};

/// The spatial and the temporal plaquette.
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

/// E in its spatial and temporal parts, and Q.
template <class Real, class Space>
CloverParts clover_parts(const Space& exec, const Links<Real, Space>& links);

/// For each time slice of the whole lattice: the mean of the energy density, and the sum of the
/// charge.
template <class Real, class Space>
std::vector<CloverParts> clover_slices(const Space& exec, const Links<Real, Space>& links);

/// The energy density E and the topological charge Q.
template <class Real, class Space>
Clover clover(const Space& exec, const Links<Real, Space>& links) {
  const CloverParts parts = clover_parts(exec, links);
  return {parts.energy_density(), parts.topological_charge};
}

/// All from 1 × 1 to these sides, which may be as long as the lattice. Allocates four fields of
/// links.
template <class Real, class Space>
WilsonLoops wilson_loops(const Space& exec, const Links<Real, Space>& links, int largest_r,
                         int largest_t);

}  // namespace lamina::gauge
