// Random fields that repeat every two sites in space. Their means are those of one tile, for which
// the plain formulas are quick.
#pragma once

#include <lamina/gauge.hpp>

#include "gauge_inputs.hpp"
#include "reference/gauge_observables.hpp"

namespace lamina::bench::gauge_inputs {

namespace formula = reference::gauge;

struct Tile {
  explicit Tile(const gauge::Lattice& lattice) : extents{2, 2, 2, lattice.extents()[3]} {}

  double sites() const { return static_cast<double>(formula::volume(extents)); }
  /// Σ c (1 − Re Tr W / 3) for one site.
  double action(const gauge::Action& loops, const formula::Array& of) const {
    return formula::action_value(extents, of, loops) / sites();
  }
  double plaquette(const formula::Array& of) const { return 1 - action(gauge::wilson(), of) / 6; }

  /// This rank's block in MILC order, from a tile with so many reals on each link.
  template <class Real>
  Flat<Real> repeated(const formula::Array& tile, int reals, const gauge::Lattice& lattice) const {
    const Index sites = lattice.local_volume();
    Flat<Real> block("tiled", 4 * reals * sites);
    const auto on_host = Kokkos::create_mirror_view(block);
    Index next = 0;
    for (const int parity : {0, 1}) {
      for (Index number = 0; number < sites; ++number) {
        formula::Point x = formula::point_of(lattice.local_extents(), number);
        for (int axis = 0; axis < 4; ++axis)
          x[axis] = (x[axis] + lattice.local_origin()[axis]) % extents[axis];
        if ((x[0] + x[1] + x[2] + x[3]) % 2 != parity) continue;
        std::copy_n(&tile[reals * formula::link_index(extents, x, 0)], 4 * reals,
                    &on_host(4 * reals * next++));
      }
    }
    Kokkos::deep_copy(block, on_host);
    return block;
  }

  formula::Point extents;
  formula::Array links = formula::random_links(extents, 1);
  formula::Array momenta = formula::random_momenta(extents, 2);
};

}  // namespace lamina::bench::gauge_inputs
