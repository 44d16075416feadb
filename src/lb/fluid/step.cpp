#include "lb/fluid/step.hpp"

#include "core/instantiate.hpp"
#include "lb/fluid/parts.hpp"
#include "lb/fluid/prefetcher.hpp"
#include "lb/fluid/step_schedule.hpp"
#include "lb/fluid/thermal_noise.hpp"

namespace lamina::lb::detail {

namespace {

template <class Real, bool IsThermal>
struct ShearPlane : StepPart {
  PlaneCrossing<Real> plane;

  template <class Lanes, class Nodes>
  KOKKOS_FORCEINLINE_FUNCTION void after_collision(const Lanes& /*lanes*/, Nodes& nodes) const {
    plane.template shift<IsThermal>(nodes.f, nodes.moments, nodes.slots.y);
  }
};

template <class Real, class Stored, class Space, class... Part>
struct Step {
  static constexpr bool prefetches = Backend<Space>::is_device && std::is_same_v<Stored, Half>;
  /// With the shear plane alone.
  static constexpr bool is_plain = sizeof...(Part) == 1;

  FluidAccess<Real, Stored, Space> access;
  Parts<Part...> parts;
  Prefetcher prefetcher{};

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, int y, int z) const {
    if constexpr (prefetches) prefetcher(lanes, access.streaming.row(y, z));
    auto nodes = access.stream(lanes, y, z, parts);
    relax(nodes.f, nodes.moments, nodes.force, access.rate);
    parts.after_collision(lanes, nodes);
    access.streaming.push(lanes.readdressed(), nodes.slots, nodes.f);
  }
};

template <class Real, class Space, class... Part>
void step_with(const Space& exec, FluidStorage<Real, Space>& storage, const Part&... parts) {
  using Lanes = LanesOf<Real, Space, Tuning<Space>::template thread_nodes<Real>>;
  storage.with_stored_type([&]<class Stored>(Stored /*stored*/) {
    sweep_around_exchange<Lanes>(
        exec, storage,
        Step<Real, Stored, Space, Part...>{
            storage.template access<Stored>(FluidStorage<Real, Space>::Pass::next), {parts...}});
  });
}

}  // namespace

template <class Real, class Space>
void stream_and_collide(const Space& exec, FluidStorage<Real, Space>& storage,
                        double shear_velocity) {
  const PlaneCrossing<Real> plane = storage.plane_crossing(shear_velocity);
  if (storage.parameters.kT > 0) {
    step_with(exec, storage, ThermalNoise<Real>(storage), ShearPlane<Real, true>{{}, plane});
  } else {
    step_with(exec, storage, ShearPlane<Real, false>{{}, plane});
  }
  storage.parity = !storage.parity;
}

LAMINA_FUNCTION_OF_REALS(stream_and_collide);

}  // namespace lamina::lb::detail
