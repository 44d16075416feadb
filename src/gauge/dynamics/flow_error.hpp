// The error of a step of the flow, as its distance from a step of second order.
#pragma once

#include <lamina/gauge/exponential.hpp>
#include "gauge/fields/link_field.hpp"
#include "gauge/fields/momentum_field.hpp"

namespace lamina::gauge::detail {

/// The square of the largest norm of  end − exp(ε · generator) · start  on this rank.
template <class Real, class Space>
struct FlowError {
  using V = Lanes<Real, Space>;
  Block block;
  LinkAccess<Real, Space> start, end;
  MomentumAccess<Real, Space> generator;
  Real spatial_epsilon, temporal_epsilon;

  KOKKOS_FUNCTION void operator()(Index pack, Real& largest) const {
    const Site site = block.pack(pack, width_v<V>);
    if (site[0] >= block.extent[0]) return;
    const int lanes = lanes_within(site, block.extent[0]).last;
    for (int mu = 0; mu < 4; ++mu) {
      const auto exponent = scaled(mu == 3 ? temporal_epsilon : spatial_epsilon,
                                   generator.template load<V>(site, mu));
      Matrix<V> difference =
          complete(polished(exponential(exponent) * start.template load<V>(site, mu)));
      add_scaled(difference, Real{-1}, end.template load<V>(site, mu));
      const V norm = real_overlap(difference, difference);
      for (int lane = 0; lane < width_v<V> && lane < lanes; ++lane)
        largest = Kokkos::max(largest, get_lane(norm, lane));
    }
  }

  /// Waits.
  double measure(const Space& exec) const {
    Real largest = 0;
    Kokkos::parallel_reduce("lamina::gauge::flow_error",
                            Kokkos::RangePolicy<Space>(exec, 0, block.packs(width_v<V>)), *this,
                            Kokkos::Max<Real>(largest));
    return std::max<double>(largest, 0);
  }
};

}  // namespace lamina::gauge::detail
