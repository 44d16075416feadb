#pragma once

// How kernels read and write links and momenta. V is Real for one site or Lanes for several.

#include <lamina/gauge/su3.hpp>

#include "gauge/geometry/layout.hpp"

namespace lamina::gauge::detail {

/// The lanes of a pack that lie in a block whose rows have `extent` sites.
KOKKOS_FORCEINLINE_FUNCTION LaneRange lanes_within(const Site& site, int extent) {
  return {0, (extent - site[0] + 1) / 2};
}

template <class Real, class Space>
struct LinkAccess {
  PaddedBlock padded;
  int block_width;
  Planes<Real, Space, 12> top;
  Planes<Real, Space, 6> bottom;  // null with 12 reals

  /// Two rows are all there is to read of a unitary link. `site` is the address of its x link.
  template <class V, int Rows = 2>
  KOKKOS_FORCEINLINE_FUNCTION Matrix<V, Rows> rows(const LinkAddress& site, int mu = 0) const {
    Matrix<V, Rows> link;
    top.load(link.reals.data(), site.of_direction(mu));
    if constexpr (Rows == 3) bottom.load(link.reals.data() + 12, site.of_direction(mu));
    return link;
  }

  template <class V = Real>
  KOKKOS_FORCEINLINE_FUNCTION Matrix<V> load(const Site& site, int mu) const {
    Matrix<V> link;
    const LinkAddress address = padded.address(site, mu);
    top.load(link.reals.data(), address);
    if (bottom.data == nullptr) return complete(top_rows<2>(link));
    bottom.load(link.reals.data() + 12, address);
    return link;
  }

  /// The factor of one step from `site`, which then moves on by that step.
  template <class V = Real>
  KOKKOS_FORCEINLINE_FUNCTION Matrix<V> take_step(const Block& block, Site& site, int step) const {
    Site owner = site;
    site = block.neighbour(site, step);
    // A choice between two whole sites would put both in a GPU's local memory.
    LAMINA_UNROLL
    for (int axis = 0; axis < 4; ++axis) {
      owner[axis] += is_backward(step) ? site[axis] - owner[axis] : 0;
    }
    const auto link = load<V>(owner, axis_of(step));
    return is_backward(step) ? adjoint(link) : link;
  }

  template <class V>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Site& site, int mu, const Matrix<V>& link) const {
    store(padded.address(site, mu), link, lanes_within(site, block_width));
  }

  template <class V>
  KOKKOS_FORCEINLINE_FUNCTION void store(const LinkAddress& address, const Matrix<V>& link,
                                         const LaneRange& lanes) const {
    top.store(link.reals.data(), address, lanes);
    if (bottom.data != nullptr) bottom.store(link.reals.data() + 12, address, lanes);
  }
};

template <class Real, class Space>
struct MomentumAccess {
  PaddedBlock padded;
  int block_width;
  Planes<Real, Space, 8> head;
  Planes<Real, Space, 1> tail;

  static Index size(const Lattice& lattice) {
    const Index sites = with_halo(Block(lattice), 0).volume();
    return planes_margin + decltype(head)::size(sites) + decltype(tail)::size(sites);
  }

  MomentumAccess() = default;
  MomentumAccess(const Lattice& lattice, Real* reals)
      : padded(with_halo(Block(lattice), 0)),
        block_width(lattice.local_extents()[0]),
        head{reals + planes_margin, static_cast<std::uint32_t>(padded.extent[0])},
        tail{head.data + decltype(head)::size(padded.volume()), head.row_length} {}

  template <class V = Real>
  KOKKOS_FORCEINLINE_FUNCTION AntiHermitian<V> load(const Site& site, int mu) const {
    AntiHermitian<V> momentum;
    const LinkAddress address = padded.address(site, mu);
    head.load(momentum.reals.data(), address);
    tail.load(momentum.reals.data() + 8, address);
    return momentum;
  }

  template <class V>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Site& site, int mu, const AntiHermitian<V>& momentum,
                                         const LaneRange& lanes) const {
    const LinkAddress address = padded.address(site, mu);
    head.store(momentum.reals.data(), address, lanes);
    tail.store(momentum.reals.data() + 8, address, lanes);
  }

  template <class V>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Site& site, int mu,
                                         const AntiHermitian<V>& momentum) const {
    store(site, mu, momentum, lanes_within(site, block_width));
  }
};

}  // namespace lamina::gauge::detail
