#pragma once

#include "lb/parts/bounce_back.hpp"
#include "lb/parts/thermal_noise.hpp"

namespace lamina::lb::detail {

/// What every read-out sees of a pack: the state that the next streaming will give.
template <class Real, class Access>
struct Observer {
  Access access;
  Parts<BounceBack<Real>, ThermalNoise<Real>> parts;

  /// A solid node has the density at rest and its wall's velocity.
  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION auto stream(const Lanes& lanes, int y, int z) const {
    auto nodes = access.arrivals(lanes, y, z);
    access.find_moments(lanes, nodes, parts);
    auto& m = nodes.moments;
    for_each_lane<Lanes::width>(nodes.solid, [&](int lane) {
      const Vector<Real> velocity = access.walls.velocity(access.walls.index(lanes.x + lane, y, z));
      m.density = Lanes::with_lane(m.density, lane, access.background);
      LAMINA_UNROLL
      for (int a = 0; a < 3; ++a)
        m.velocity[a] = Lanes::with_lane(m.velocity[a], lane, velocity[a]);
    });
    return nodes;
  }

  /// With its random part.
  template <class Lanes, class Nodes>
  KOKKOS_FORCEINLINE_FUNCTION auto stress(const Lanes& lanes, const Nodes& nodes) const {
    auto stress = viscous_stress(nodes.f, nodes.moments, nodes.force, access.rate.even);
    const ThermalNoise<Real>& noise = parts.rest.first;
    noise.add_random_stress(lanes, nodes.slots.y, nodes.slots.z, nodes.moments.density, stress);
    for_each_lane<Lanes::width>(nodes.solid, [&](int lane) {
      LAMINA_UNROLL
      for (int k = 0; k < 9; ++k)
        stress[k / 3][k % 3] = Lanes::with_lane(stress[k / 3][k % 3], lane, 0);
    });
    return stress;
  }
};

/// Calls work(observer). The face buffers must be up to date.
template <class Real, class Space, class Work>
void with_observer(const FluidStorage<Real, Space>& storage, int advancing_axis, const Work& work) {
  storage.with_stored_type([&]<class Stored>(Stored /*stored*/) {
    work(Observer<Real, FluidAccess<Real, Stored, Space>>{
        storage.template access<Stored>(FluidStorage<Real, Space>::Pass::next, advancing_axis),
        Parts<BounceBack<Real>, ThermalNoise<Real>>(BounceBack<Real>(storage.geometry),
                                                    ThermalNoise<Real>(storage))});
  });
}

}  // namespace lamina::lb::detail
