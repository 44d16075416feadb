#include "lb/step/step.hpp"

#include "core/instantiate.hpp"
#include "lb/parts/bounce_back.hpp"
#include "lb/parts/parts.hpp"
#include "lb/parts/spread_forces.hpp"
#include "lb/parts/thermal_noise.hpp"
#include "lb/step/prefetcher.hpp"
#include "lb/step/step_schedule.hpp"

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
  template <class Wanted>
  static constexpr bool has = (std::is_same_v<Part, Wanted> || ...);
  static constexpr bool draws_early = has<EarlyNoise>;
  /// With 16 bits a GPU's threads keep too few bytes in flight to fill its memory bus, as they do
  /// while they add up point forces and draw noise.
  static constexpr bool prefetches =
      Backend<Space>::is_device &&
      (std::is_same_v<Stored, Half> || (has<SpreadForces<float>> && has<ThermalNoise<float>>));

  FluidAccess<Real, Stored, Space> access;
  Parts<Part...> parts;
  Prefetcher<Stored> prefetcher{};

  /// Walls alone share the kernel of point forces, and gain nothing.
  void aim_prefetcher(const FluidStorage<Real, Space>& storage, bool is_backward) {
    if (prefetches && (storage.is_half() || storage.points.are_waiting))
      prefetcher.aim(access.streaming, storage.geometry, is_backward);
  }

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, int y, int z) const {
    if constexpr (prefetches) prefetcher(lanes, access.streaming.row(y, z));
    auto nodes = access.arrivals(lanes, y, z);
    access.collide(lanes, nodes, parts);
    access.streaming.push(writing_all_but(lanes.readdressed(), nodes.solid), nodes.slots, nodes.f);
  }
};

template <class Stored, class Real, class Space, class... Part>
void step_with(const Space& exec, FluidStorage<Real, Space>& storage, const RowList* rows,
               const Part&... parts) {
  using Lanes = LanesOf<Real, Space, Tuning<Space>::template thread_nodes<Real>>;
  sweep_for_step<Lanes>(exec, storage, rows,
                        Step<Real, Stored, Space, Part...>{
                            storage.template access<Stored>(FluidStorage<Real, Space>::Pass::next),
                            Parts<Part...>(parts...)});
}

}  // namespace

template <class Real, class Space>
void single_step(const Space& exec, FluidStorage<Real, Space>& storage, const Motion& next,
                 const RowList* rows) {
  const PlaneCrossing<Real> plane = storage.plane_crossing(next.velocity);
  storage.with_stored_type([&]<class Stored>(Stored /*stored*/) {
    const auto with_noise_and_plane = [&](const auto&... parts) {
      constexpr bool draws_early =
          Backend<Space>::is_device && std::is_same_v<Stored, float> && sizeof...(parts) == 0;
      using Noise = std::conditional_t<draws_early, EarlyNoise, ThermalNoise<Real>>;
      if (storage.parameters.kT > 0) {
        step_with<Stored>(exec, storage, rows, parts..., Noise(storage),
                          ShearPlane<Real, true>{{}, plane});
      } else {
        step_with<Stored>(exec, storage, rows, parts..., ShearPlane<Real, false>{{}, plane});
      }
    };
    if (storage.walls.exists() || storage.points.are_waiting) {
      with_noise_and_plane(BounceBack<Real>(storage.geometry), SpreadForces<Real>(storage));
    } else {
      with_noise_and_plane();
    }
  });
  storage.end_step(next);
}

LAMINA_FUNCTION_OF_REALS(single_step);

}  // namespace lamina::lb::detail
