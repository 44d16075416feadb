// Checks of the arguments of a Fluid's calls.
#pragma once

#include <algorithm>
#include <cmath>

#include "core/ranks/agreement.hpp"
#include "lb/fluid/caller_fields.hpp"
#include "lb/grid/any_array.hpp"
#include "lb/grid/checks.hpp"
#include "lb/particles/coupling.hpp"
#include "lb/walls/walls.hpp"

namespace lamina::lb::detail {

template <class Real>
void check_parameters(std::string_view function, const Parameters& p) {
  const Real omega = rates<Real>(omega_of_viscosity(p.viscosity)).even;
  require(p.viscosity > 0 && is_finite(p.viscosity), function, "viscosity", p.viscosity,
          "must be positive and finite");
  require(omega > 0 && omega < 2, function, "viscosity", p.viscosity, "gives omega = ", omega,
          " in this precision, outside (0, 2)");
  check_finite(function, "offset", p.offset);
  check_axes(function, p.flow, p.gradient);
  require(p.kT >= 0 && fits_in<Real>(p.kT), function, "kT", p.kT,
          "must be finite and not negative");
  require(p.density >= 1e-20 && p.density <= 1e20, function, "density", p.density,
          "must be between 1e-20 and 1e20");
  require(
      p.storage == Storage::full || (p.storage == Storage::half && sizeof(Real) == sizeof(float)),
      function, "storage", "half", "needs a fluid in single precision");
}

inline Motion motion_at(std::string_view function, const Shear& shear, Index time) {
  const Motion motion = shear ? shear(static_cast<double>(time)) : Motion{};
  // Beyond this, the difference of two displacements has too few digits left.
  constexpr double farthest = 0x1p40;
  require(std::abs(motion.displacement) <= farthest, function, "shear displacement",
          motion.displacement, "at time ", time, " must be finite and at most 2^40");
  require(is_subsonic(motion.velocity), function, "shear velocity", motion.velocity, "at time ",
          time, " must be finite and below the speed of sound, 0.577");
  return motion;
}

/// A step's displacement would be lost in the rounding of a huge offset, so beyond `largest` whole
/// box lengths are taken off.
inline double without_laps(double offset, const Geometry& geometry, double largest) {
  const auto length = static_cast<double>(geometry.size[geometry.flow]);
  return std::abs(offset) > largest && length > 0 ? std::fmod(offset, length) : offset;
}

inline void check_state(std::string_view function, const State& saved) {
  require(saved.step >= 0 && saved.step <= Index{1} << 53, function, "state.step", saved.step,
          "must be between 0 and 2^53");
  require(saved.shear_start >= 0 && saved.shear_start <= saved.step, function, "state.shear_start",
          saved.shear_start, "must be between 0 and the step, ", saved.step);
  check_finite(function, "state.offset", saved.offset);
}

inline void add_state(SharedArguments& shared, const State& state) {
  shared.add("step", state.step);
  shared.add("offset", state.offset);
  shared.add("seed", state.seed);
  shared.add("shear_start", state.shear_start);
  shared.add("density", state.density);
}

template <int Components, class T, int Rank>
Field<T, Components> checked_field(std::string_view function, std::string_view argument,
                                   const Strided<T, Rank>& view, const Geometry& geometry) {
  const Size block = geometry.ranks.block().extent;
  std::array<Index, Rank> expected{};
  expected.fill(Components);
  if constexpr (Rank == 5) expected.fill(3);
  std::copy(block.begin(), block.end(), expected.begin());
  check_extents(function, argument, view.extent, expected);
  check_array(function, argument, view);
  return field_of<Components>(view, geometry.axes, geometry.axes);
}

/// Collective, for a call with nothing else to check.
template <int Components, class OwnedStorage, class T, int Rank>
Field<T, Components> agreed_field(const OwnedStorage& storage, std::string_view function,
                                  std::string_view argument, const Strided<T, Rank>& view) {
  Field<T, Components> field;
  agree(storage.ranks(), function,
        [&] { field = checked_field<Components>(function, argument, view, storage->geometry); });
  return field;
}

/// Collective. For the parameters that the rates and the noise follow.
template <class Real, class Space>
void change_parameter(std::string_view function, const Owned<FluidStorage<Real, Space>>& storage,
                      double Parameters::*parameter, double value) {
  agree(storage.ranks(), function, [&](SharedArguments& shared) {
    Parameters changed = storage->parameters;
    changed.*parameter = value;
    check_parameters<Real>(function, changed);
    shared.add("the value", value);
  });
  storage->parameters.*parameter = value;
  storage->derive_rates();
}

/// Evaluates the protocol for the steps to come, so that ranks agree once for all of them.
template <class Real, class Space>
void plan_motions(std::string_view function, FluidStorage<Real, Space>& storage, Index steps,
                  SharedArguments& shared) {
  const State& now = storage.state;
  std::vector<Motion>& motions = storage.coming_motions;
  motions.resize(steps);
  for (Index k = 0; k < steps; ++k) {
    motions[k] = motion_at(function, storage.parameters.shear, now.step - now.shear_start + k + 1);
    check_plane_is_clear(function, storage.walls, storage.geometry,
                         motions[k].displacement - storage.motion.displacement,
                         motions[k].velocity);
  }
  shared.add_digest("the shear protocol", [&](Digest& digest) {
    for (const Motion& motion : motions) digest.add(motion.displacement).add(motion.velocity);
  });
}

/// Throws if an earlier call has met a bad point. Where the caller asks, it first waits for them.
template <class Real, class Space>
void report_faults(std::string_view function, const Space& exec,
                   const FluidStorage<Real, Space>& storage, bool waits = false) {
  if (!storage.coupling) return;
  if (waits) exec.fence("lamina::lb::faults");
  storage.coupling->faults.report(function, exec);
}

template <class Real, class Space>
Coupling<Real, Space>& coupling_of(FluidStorage<Real, Space>& storage) {
  if (!storage.coupling) storage.coupling = std::make_shared<Coupling<Real, Space>>();
  return *storage.coupling;
}

/// At the end of a call that takes points: it throws its own faults where that costs no wait.
template <class Real, class Space>
void report_own_faults(std::string_view function, const Space& exec,
                       const FluidStorage<Real, Space>& storage) {
  const Communicator& ranks = storage.geometry.ranks.communicator();
  if (!runs_on_host<Space> && ranks.size() == 1) return;
  if (!runs_on_host<Space>) exec.fence("lamina::lb::faults");
  agree(ranks, function, [&] { storage.coupling->faults.report(function, exec, true); });
}

template <class Real, class Space>
void require_no_waiting_forces(std::string_view function,
                               const FluidStorage<Real, Space>& storage) {
  require(!storage.points.are_waiting, function, "spread forces", "waiting",
          "make the step that they are for first");
}

}  // namespace lamina::lb::detail
