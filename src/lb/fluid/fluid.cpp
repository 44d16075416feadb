// A Fluid's construction, steps and parameters. Its public calls check their arguments, and
// translate to the kernels' axes.
#include <lamina/core/interruption.hpp>
#include <lamina/lb/fluid.hpp>

#include <algorithm>
#include <utility>

#include "core/instantiate.hpp"
#include "lb/fluid/arguments.hpp"
#include "lb/fluid/checkpoint_calls.hpp"
#include "lb/fluid/field_calls.hpp"
#include "lb/fluid/suspension_calls.hpp"
#include "lb/particles/checks.hpp"
#include "lb/step/schedule.hpp"

namespace lamina::lb {
using namespace detail;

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
                            Tuning<Space>::template thread_nodes<Real>,
                            parameters.storage == Storage::full ? longest_tile_row<Real> : 0);
    const State first{.offset = without_laps(parameters.offset, geometry, 0x1p20),
                      .seed = parameters.seed,
                      .density = parameters.density};
    storage_.emplace(exec, parameters, geometry, first, motion);
    plan_two_steps(exec, *storage_);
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

  constexpr Index batch = 1 << 16;
  Index left = count;
  do {
    const Index steps = std::clamp<Index>(left, 0, batch);
    agree(storage_.ranks(), function, [&](SharedArguments& shared) {
      require(count >= 0, function, "count", count, "must not be negative");
      report_faults(function, exec, *storage_);
      shared.add("count", count);
      plan_motions(function, *storage_, steps, shared);
    });
    make_planned_steps(exec, *storage_);
    left -= steps;
    if (left > 0) InterruptionCheck::poll();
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
    check_plane_is_clear(function, storage_->walls, storage_->geometry, 0, motion.velocity);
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
void Fluid<Real, Space>::set_viscosity(double viscosity) {
  change_parameter("lamina::lb::Fluid::set_viscosity", storage_, &Parameters::viscosity, viscosity);
}

template <class Real, class Space>
void Fluid<Real, Space>::set_kT(double kT) {
  change_parameter("lamina::lb::Fluid::set_kT", storage_, &Parameters::kT, kT);
}

template <class Real, class Space>
Parameters Fluid<Real, Space>::parameters() const {
  return storage_->parameters;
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
  return storage_->bytes() + (storage_->coupling ? storage_->coupling->bytes() : 0) +
         (storage_->two_steps ? storage_->two_steps->memory.bytes() : 0);
}

LAMINA_CLASS_OF_REALS(Fluid);

}  // namespace lamina::lb
