// Random fields that repeat every two sites in space. Their means are those of one tile, for which
// the plain formulas are quick.
#pragma once

#include <lamina/gauge.hpp>

#include "gauge_inputs.hpp"
#include "reference/gauge_observables.hpp"

#include <memory>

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

template <class Real>
struct HotFields {
  explicit HotFields(const gauge::Extents& extents)
      : lattice(sized_extents(extents), world()),
        tile(lattice),
        links(exec, lattice),
        momenta(exec, lattice) {
    links.import_milc(exec, tile.repeated<Real>(tile.links, 18, lattice));
    momenta.import_milc(exec, tile.repeated<Real>(tile.momenta, 10, lattice));
    exec.fence();
  }

  double volume() const { return static_cast<double>(lattice.volume()); }
  /// For means over a field that was drawn in full.
  void check_noisy_mean(double mean, double known) const {
    check(mean, known, 5 / std::sqrt(volume()));
  }
  void check_plaquette(const formula::Array& tile_links) const {
    check(gauge::plaquette(exec, links), tile.plaquette(tile_links), 1e-6);
  }

  Exec exec;
  gauge::Lattice lattice;
  Tile tile;
  gauge::Links<Real> links;
  gauge::Momenta<Real> momenta;
};

// The reals of a site that a call must read or write.
inline constexpr double link_reads = 48;
inline constexpr double link_writes = 72;
inline constexpr double momentum_reals = 36;

/// `prepare(fields)` checks the call and returns it.
template <class Real, class Prepare>
void add_call(const std::string& call, const gauge::Extents& extents, const std::string& suffix,
              double reals_moved, const Prepare& prepare) {
  add("gauge/" + call + "/" + precision<Real> + "/" + size_name(extents) + suffix, [=] {
    const auto fields = std::make_shared<HotFields<Real>>(extents);
    const auto sites = static_cast<double>(fields->lattice.local_volume());
    const std::function<void()> timed = prepare(*fields);
    return Workload{[fields, timed] { timed(); }, reals_moved * sizeof(Real) * sites, sites};
  });
}

}  // namespace lamina::bench::gauge_inputs
