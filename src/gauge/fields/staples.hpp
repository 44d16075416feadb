// The three-link paths from x + μ back to x. With U_μ(x) in front each closes a plaquette.
#pragma once

#include "gauge/fields/access.hpp"

namespace lamina::gauge::detail {

/// V is Real for one site or Lanes for several. The links need a halo of depth 1.
template <class V, class Real, class Space>
struct Staples {
  Block block;
  LinkAccess<Real, Space> links;

  KOKKOS_FORCEINLINE_FUNCTION Matrix<V> link(const Site& site, int mu) const {
    return links.template load<V>(site, mu);
  }

  /// On the side of +ν.
  KOKKOS_FORCEINLINE_FUNCTION Matrix<V> upper(const Site& x, int mu, int nu) const {
    return link(block.neighbour(x, mu), nu) *
           adjoint(link(x, nu) * link(block.neighbour(x, nu), mu));
  }

  /// On the side of −ν.
  KOKKOS_FORCEINLINE_FUNCTION Matrix<V> lower(const Site& x, int mu, int nu) const {
    const Site below = block.neighbour(x, opposite(nu));
    return adjoint(link(below, mu) * link(block.neighbour(below, mu), nu)) * link(below, nu);
  }

  /// Σ_ν weights[ν] (upper + lower), over the axes other than μ whose weight is not 0.
  KOKKOS_FORCEINLINE_FUNCTION Matrix<V> sum(const Site& x, int mu,
                                            const Kokkos::Array<Real, 4>& weights) const {
    Matrix<V> total{};
    for (int nu = 0; nu < 4; ++nu) {
      if (nu == mu || weights[nu] == 0) continue;
      add_scaled(total, weights[nu], upper(x, mu, nu));
      add_scaled(total, weights[nu], lower(x, mu, nu));
    }
    return total;
  }
};

}  // namespace lamina::gauge::detail
