// The data of a Fluid.
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include <lamina/lb/fluid.hpp>
#include <lamina/lb/noise.hpp>

#include "lb/grid/plane_crossing.hpp"
#include "lb/storage/access.hpp"
#include "lb/storage/geometry.hpp"
#include "lb/storage/halo.hpp"
#include "lb/storage/point_forces.hpp"
#include "lb/storage/wall_field.hpp"

namespace lamina::lb::detail {

template <class Real, class Space>
class Coupling;
template <class Space>
struct TwoStepPlan;

template <class Real, class Space>
class FluidStorage {
 public:
  /// Which sweep a FluidAccess is for: the one to come, or the one that wrote the populations.
  enum class Pass { next, last };

  FluidStorage(const Space& exec, const Parameters& parameters, Geometry geometry,
               const State& first, const Motion& first_motion);

  /// Calls work(Stored{}) with the type that the populations are stored in.
  template <class Work>
  void with_stored_type(const Work& work) const {
    if constexpr (std::is_same_v<Real, float>) {
      if (is_half()) return work(Half{});
    }
    work(Real{});
  }

  /// For a sweep whose threads advance along `axis` from one piece of a row to the next.
  template <class Stored>
  FluidAccess<Real, Stored, Space> access(Pass pass, int axis = 0) const {
    FluidAccess<Real, Stored, Space> result{
        {}, forcing(), walls.map(), rate, static_cast<Real>(stored_density())};
    auto& streaming = result.streaming;
    const auto arrays = arrays_at(pass);
    for (int i = 0; i < directions; ++i) streaming.array[i] = reinterpret_cast<Stored*>(arrays[i]);
    streaming.size = geometry.extent;
    streaming.pitch = geometry.pitch;
    streaming.lookahead = geometry.lookahead(axis, sizeof(Stored));
    streaming.face = geometry.face;
    streaming.plane = {plane_side(0), plane_side(1)};
    auto* buffers = reinterpret_cast<Stored*>(faces_.data());
    for (int a = 0; a < 3; ++a) {
      streaming.inbox[a] =
          geometry.is_exchanged(a) || a == 1 ? buffers + geometry.face_offset(a) : nullptr;
    }
    if (!geometry.has_exchange()) {
      streaming.inbox[1] = buffers + (is_swapped(pass) ? geometry.face[1].size() : 0);
      streaming.outbox = buffers + (is_swapped(pass) ? 0 : geometry.face[1].size());
    }
    return result;
  }

  Forcing<Real> forcing() const;
  PlaneCrossing<Real> plane_crossing(double shear_velocity) const {
    return {geometry.plane_rows(), geometry.flow, shear_velocity};
  }
  /// After the viscosity or kT has changed.
  void derive_rates();
  bool has_force_field() const { return force_field_.size() > 0; }
  void allocate_force_field(const Space& exec);
  void clear_force_field() { force_field_ = {}; }

  /// With an exchange, these two bring the face buffers up to date; otherwise they always are.
  void start_exchange(const Space& exec);
  void finish_exchange(const Space& exec);
  void exchange(const Space& exec) {
    start_exchange(exec);
    finish_exchange(exec);
  }

  /// Moves the clock on, after a step that has collided with the velocity of `next`.
  void end_step(const Motion& next) {
    state.offset += next.displacement - motion.displacement;
    ++state.step;
    motion = next;
    is_resuming = false;
    parity = !parity;
    points.end_step();
  }

  /// Room for `count` partial sums, kept between calls.
  double* scratch(const Space& exec, Index count);

  double stored_density() const { return mass_unit * state.density; }
  bool is_empty() const { return geometry.slots() == 0; }
  bool is_half() const { return parameters.storage == Storage::half; }
  Index bytes() const;

  Parameters parameters;
  Geometry geometry;
  State state;
  /// The protocol's value at the current step.
  Motion motion;
  /// Its values at the steps that a call is making.
  std::vector<Motion> coming_motions;
  Rates<Real> rate{};
  /// Stored units per unit of mass: a power of two that centres the range of 16 bits, or 1. The
  /// scheme is homogeneous in mass, so the kernels just see a denser fluid.
  double mass_unit;
  NoisyModes<double> noise_amplitude{};
  WallField<Real, Space> walls;
  PointForces<Real, Space> points;
  /// Made by the first call that takes points.
  std::shared_ptr<Coupling<Real, Space>> coupling;
  /// Null where every step is a pass of its own.
  std::shared_ptr<TwoStepPlan<Space>> two_steps;
  /// From import_state until the next step: the protocol's clock is the imported one.
  bool is_resuming = false;
  /// Flips with every step.
  bool parity = false;

 private:
  template <class T>
  using Array = DeviceArray<T, Space>;

  int element_bytes() const { return is_half() ? sizeof(Half) : sizeof(Real); }
  bool is_swapped(Pass pass) const { return parity == (pass == Pass::next); }
  typename Halo<Space>::PopulationArrays arrays_at(Pass pass) const;
  PlaneSide<Real> plane_side(int side) const;

  Array<std::byte> populations_;
  Array<std::byte> faces_;
  Array<std::byte> force_field_;
  Array<double> scratch_;
  std::optional<Halo<Space>> halo_;
};

}  // namespace lamina::lb::detail
