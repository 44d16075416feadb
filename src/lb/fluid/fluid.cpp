// The public calls of a Fluid: they check their arguments and translate to the kernels' axes.
#include <lamina/core/interruption.hpp>
#include <lamina/lb/fluid.hpp>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/instantiate.hpp"
#include "core/ranks/agreement.hpp"
#include "lb/fluid/import_export.hpp"
#include "lb/fluid/step.hpp"
#include "lb/fluid/totals.hpp"
#include "lb/grid/checks.hpp"

namespace lamina::lb {
namespace {

using namespace detail;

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
      function, "storage", "half", "needs a Fluid<float>");
}

Motion motion_at(std::string_view function, const Shear& shear, Index time) {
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
double without_laps(double offset, const Geometry& geometry, double largest) {
  const auto length = static_cast<double>(geometry.size[geometry.flow]);
  return std::abs(offset) > largest && length > 0 ? std::fmod(offset, length) : offset;
}

void add_state(SharedArguments& shared, const State& state) {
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
  if (!std::equal(expected.begin(), expected.end(), view.extent.data())) {
    fail(function, std::string(argument) + ".extents", view.extent, "must be ", expected);
  }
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

}  // namespace

template <class Real, class Space>
Fluid<Real, Space>::Fluid(const Space& exec, const Size& size, const Parameters& parameters,
                          const Distribution& distribution)
    : storage_(distribution.communicator) {
  constexpr std::string_view function = "lamina::lb::Fluid";
  agree(storage_.ranks(), function, [&](SharedArguments& shared) {
    check_parameters<Real>(function, parameters);
    check_force<Real>(function, parameters.force);
    const Motion motion = motion_at(function, parameters.shear, 0);
    const Geometry geometry(function, size, parameters.flow, parameters.gradient, distribution,
                            Tuning<Space>::template thread_nodes<Real>);
    const State first{.offset = without_laps(parameters.offset, geometry, 0x1p20),
                      .seed = parameters.seed,
                      .density = parameters.density};
    storage_.emplace(exec, parameters, geometry, first, motion);
    add_state(shared, first);
    shared.add("viscosity", parameters.viscosity);
    shared.add("shear velocity", motion.velocity);
    shared.add("flow", parameters.flow);
    shared.add("gradient", parameters.gradient);
    shared.add("kT", parameters.kT);
    shared.add("storage", parameters.storage);
    shared.add("force", parameters.force);
    add_to(shared, geometry.ranks);
  });
}

template <class Real, class Space>
void Fluid<Real, Space>::step(const Space& exec, Index count) {
  constexpr std::string_view function = "lamina::lb::Fluid::step";

  // The protocol is evaluated for a batch of steps first, so that ranks agree once per batch.
  constexpr Index batch = 1 << 16;
  Index left = count;
  do {
    const Index steps = std::clamp<Index>(left, 0, batch);
    agree(storage_.ranks(), function, [&](SharedArguments& shared) {
      require(count >= 0, function, "count", count, "must not be negative");
      const State& now = storage_->state;
      std::vector<Motion>& motions = storage_->coming_motions;
      motions.resize(steps);
      for (Index k = 0; k < steps; ++k) {
        motions[k] =
            motion_at(function, storage_->parameters.shear, now.step - now.shear_start + k + 1);
      }
      shared.add("count", count);
      shared.add_digest("the shear protocol", [&](Digest& digest) {
        for (const Motion& motion : motions) digest.add(motion.displacement).add(motion.velocity);
      });
    });
    FluidStorage<Real, Space>& storage = *storage_;
    for (const Motion& motion : storage.coming_motions) {
      stream_and_collide(exec, storage, motion.velocity);
      storage.state.offset += motion.displacement - storage.motion.displacement;
      ++storage.state.step;
      storage.motion = motion;
      storage.is_resuming = false;
      if (--left > 0) InterruptionCheck::poll();
    }

  } while (left > 0);
}

template <class Real, class Space>
// NOLINTNEXTLINE(performance-unnecessary-value-param): it is moved, into a dependent type
void Fluid<Real, Space>::set_shear(Shear shear) {
  constexpr std::string_view function = "lamina::lb::Fluid::set_shear";
  Motion motion;
  Index start = 0;
  agree(storage_.ranks(), function, [&](SharedArguments& shared) {
    const State& now = storage_->state;
    start = storage_->is_resuming ? now.shear_start : now.step;
    motion = motion_at(function, shear, now.step - start);
    shared.add("shear velocity", motion.velocity);
  });
  storage_->motion = motion;
  storage_->parameters.shear = std::move(shear);
  storage_->state.shear_start = start;
}

template <class Real, class Space>
void Fluid<Real, Space>::set_force(const std::array<double, 3>& force) {
  constexpr std::string_view function = "lamina::lb::Fluid::set_force";
  agree(storage_.ranks(), function, [&](SharedArguments& shared) {
    storage_.require_present();
    check_force<Real>(function, force);
    shared.add("force", force);
  });
  storage_->parameters.force = force;
}

template <class Real, class Space>
void Fluid<Real, Space>::copy_force_field(const Space& exec, const Input<4>& force) {
  constexpr std::string_view function = "lamina::lb::Fluid::set_force_field";
  Field<const Real, 3> field;
  agree(storage_.ranks(), function, [&] {
    field = checked_field<3>(function, "force", force, storage_->geometry);
    storage_->allocate_force_field(exec);
  });
  import_force(exec, *storage_, field);
}

template <class Real, class Space>
void Fluid<Real, Space>::clear_force_field() {
  storage_->clear_force_field();
}

template <class Real, class Space>
void Fluid<Real, Space>::set_equilibrium(const Space& exec, const Input<3>& density,
                                         const Input<4>& velocity) {
  constexpr std::string_view function = "lamina::lb::Fluid::initialize";
  Hydrodynamics<const Real> fields;
  agree(storage_.ranks(), function, [&] {
    fields.density = checked_field<1>(function, "density", density, storage_->geometry);
    fields.velocity = checked_field<3>(function, "velocity", velocity, storage_->geometry);
  });
  import_equilibrium(exec, *storage_, fields);
}

template <class Real, class Space>
void Fluid<Real, Space>::initialize_steady_shear(const Space& exec) {
  agree(storage_.ranks(), "lamina::lb::Fluid::initialize_steady_shear",
        [&] { storage_.require_present(); });
  set_steady_shear(exec, *storage_);
}

template <class Real, class Space>
void Fluid<Real, Space>::read_density(const Space& exec, const Output<3>& density) const {
  const auto field = agreed_field<1>(storage_, "lamina::lb::Fluid::density", "density", density);
  read_fields<Real>(exec, *storage_, {field, {}, {}});
}

template <class Real, class Space>
void Fluid<Real, Space>::read_velocity(const Space& exec, const Output<4>& velocity) const {
  const auto field = agreed_field<3>(storage_, "lamina::lb::Fluid::velocity", "velocity", velocity);
  read_fields<Real>(exec, *storage_, {{}, field, {}});
}

template <class Real, class Space>
void Fluid<Real, Space>::read_stress(const Space& exec, const Output<5>& stress) const {
  const auto field = agreed_field<9>(storage_, "lamina::lb::Fluid::stress", "stress", stress);
  read_fields<Real>(exec, *storage_, {{}, {}, field});
}

template <class Real, class Space>
Totals Fluid<Real, Space>::totals(const Space& exec) const {
  constexpr std::string_view function = "lamina::lb::Fluid::totals";
  agree(storage_.ranks(), function,
        [&] { prepare_plane_sums(exec, *storage_, axis_for_totals(storage_->geometry.extent)); });
  return totals_of(function, exec, *storage_);
}

template <class Real, class Space>
std::vector<PlaneAverage> Fluid<Real, Space>::plane_averages(const Space& exec, Axis axis) const {
  constexpr std::string_view function = "lamina::lb::Fluid::plane_averages";
  agree(storage_.ranks(), function, [&](SharedArguments& shared) {
    check_axis(function, "axis", axis);
    prepare_plane_sums(exec, *storage_, storage_->geometry.axes.of_caller(axis));
    shared.add("axis", axis);
  });
  return plane_averages_of(function, exec, *storage_, axis);
}

template <class Real, class Space>
void Fluid<Real, Space>::read_populations(const Space& exec, const Output<4>& pdfs) const {
  const auto field =
      agreed_field<directions>(storage_, "lamina::lb::Fluid::populations", "pdfs", pdfs);
  export_populations(exec, *storage_, field, Basis::full);
}

template <class Real, class Space>
State Fluid<Real, Space>::save(const Space& exec, const Output<4>& deviations) const {
  constexpr std::string_view function = "lamina::lb::Fluid::export_state";
  Field<Real, directions> field;
  agree(storage_.ranks(), function, [&] {
    field = checked_field<directions>(function, "deviations", deviations, storage_->geometry);
    prepare_plane_sums(exec, *storage_, axis_for_totals(storage_->geometry.extent));
  });
  // The View may hold the last good checkpoint.
  sound_totals(function, exec, *storage_);
  export_populations(exec, *storage_, field, Basis::deviations);
  return storage_->state;
}

template <class Real, class Space>
void Fluid<Real, Space>::write_populations(const Space& exec, const Input<4>& pdfs) {
  const auto field =
      agreed_field<directions>(storage_, "lamina::lb::Fluid::set_populations", "pdfs", pdfs);
  import_populations(exec, *storage_, field, Basis::full);
}

template <class Real, class Space>
void Fluid<Real, Space>::restore(const Space& exec, const Input<4>& deviations,
                                 const State& saved) {
  constexpr std::string_view function = "lamina::lb::Fluid::import_state";
  Field<const Real, directions> field;
  Motion motion;
  agree(storage_.ranks(), function, [&](SharedArguments& shared) {
    field = checked_field<directions>(function, "deviations", deviations, storage_->geometry);
    require(saved.step >= 0 && saved.step <= Index{1} << 53, function, "state.step", saved.step,
            "must be between 0 and 2^53");
    require(saved.shear_start >= 0 && saved.shear_start <= saved.step, function,
            "state.shear_start", saved.shear_start, "must be between 0 and the step, ", saved.step);
    check_finite(function, "state.offset", saved.offset);
    require(saved.density == storage_->state.density, function, "state.density", saved.density,
            "differs from this fluid's ", storage_->state.density);
    motion = motion_at(function, storage_->parameters.shear, saved.step - saved.shear_start);
    add_state(shared, saved);
  });
  import_populations(exec, *storage_, field, Basis::deviations);
  storage_->state = saved;
  // No simulation gets this far by itself, so a checkpoint's offset keeps its bits.
  storage_->state.offset = without_laps(saved.offset, storage_->geometry, 0x1p32);
  storage_->is_resuming = true;
  storage_->motion = motion;
}

template <class Real, class Space>
State Fluid<Real, Space>::state() const {
  return storage_->state;
}

template <class Real, class Space>
double Fluid<Real, Space>::shear_velocity() const {
  return storage_->motion.velocity;
}

template <class Real, class Space>
const Size& Fluid<Real, Space>::size() const& {
  return storage_->geometry.ranks.size();
}

template <class Real, class Space>
Box Fluid<Real, Space>::block() const {
  const auto own = storage_->geometry.ranks.block();
  return {own.origin, own.extent};
}

template <class Real, class Space>
Index Fluid<Real, Space>::bytes() const {
  return storage_->bytes();
}

LAMINA_CLASS_OF_REALS(Fluid);

}  // namespace lamina::lb
