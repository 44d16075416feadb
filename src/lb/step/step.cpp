#include "lb/step/step.hpp"

#include "core/instantiate.hpp"
#include "lb/parts/bounce_back.hpp"
#include "lb/parts/parts.hpp"
#include "lb/parts/spread_forces.hpp"
#include "lb/parts/thermal_noise.hpp"
#include "lb/step/prefetcher.hpp"
#include "lb/step/step_schedule.hpp"

#include <lamina/core/interruption.hpp>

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
    access.streaming.push(writing_all_but(lanes.readdressed(), nodes.solid), nodes.slots, nodes.f);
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

/// Streams with the current offset and collides with the shear velocity given.
template <class Real, class Space>
void stream_and_collide(const Space& exec, FluidStorage<Real, Space>& storage,
                        double shear_velocity) {
  const PlaneCrossing<Real> plane = storage.plane_crossing(shear_velocity);
  const auto with_noise_and_plane = [&](const auto&... parts) {
    if (storage.parameters.kT > 0) {
      step_with(exec, storage, parts..., ThermalNoise<Real>(storage),
                ShearPlane<Real, true>{{}, plane});
    } else {
      step_with(exec, storage, parts..., ShearPlane<Real, false>{{}, plane});
    }
  };
  if (storage.walls.exists() || storage.points.are_waiting) {
    with_noise_and_plane(BounceBack<Real>(storage.geometry), SpreadForces<Real>(storage));
  } else {
    with_noise_and_plane();
  }
}

}  // namespace

template <class Real, class Space>
void make_planned_steps(const Space& exec, FluidStorage<Real, Space>& storage) {
  for (std::size_t k = 0; k < storage.coming_motions.size(); ++k) {
    if (k > 0) InterruptionCheck::poll();
    const Motion motion = storage.coming_motions[k];
    stream_and_collide(exec, storage, motion.velocity);
    storage.end_step(motion);
  }
}

LAMINA_FUNCTION_OF_REALS(make_planned_steps);

}  // namespace lamina::lb::detail
